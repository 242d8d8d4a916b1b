//! Who takes which place, so that the sum of squared distances is least. Straight, even walks to
//! places so assigned never meet.
//!
//! This is Bertsekas's auction: whoever has no place bids for the best one, which raises its price
//! and turns its holder out. Rounds with ever smaller least bids close in on the optimum.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::{Bounds, plane};

const NOBODY: u32 = u32::MAX;
const PLACES_PER_LEAF: usize = 8;
/// Each round's least bid is this much of the one before.
const REFINEMENT: f64 = 0.2;

/// For each point, the index of its place. The mean cost is within `tolerance` of the least.
pub fn assign(points: &[DVec2], places: &[DVec2], tolerance: f64) -> Vec<u32> {
    let mut auction = Auction::new(points, places, tolerance);
    while !auction.run(usize::MAX) {}
    auction.places()
}

/// As [`assign`], at once and only roughly: it halves both sets again and again, and gives each half
/// of the points the same half of the places.
pub fn assign_roughly(points: &[DVec2], places: &[DVec2]) -> Vec<u32> {
    let count = points.len().min(places.len());
    let numbered = |spots: &[DVec2]| spots[..count].iter().copied().zip(0..).collect::<Vec<_>>();
    let (mut points, mut places) = (numbered(points), numbered(places));
    halve(&mut points, &mut places);
    let mut taken = vec![0; count];
    points.iter().zip(&places).for_each(|(point, place)| taken[point.1 as usize] = place.1);
    taken
}

fn halve(points: &mut [(DVec2, u32)], places: &mut [(DVec2, u32)]) {
    if points.len() < 2 {
        return;
    }
    let size = Bounds::of(places.iter().map(|place| place.0)).size();
    let (axis, middle) = (usize::from(size.y > size.x), points.len() / 2);
    for spots in [&mut *points, &mut *places] {
        spots.select_nth_unstable_by(middle, |a, b| {
            a.0[axis].total_cmp(&b.0[axis]).then(a.1.cmp(&b.1))
        });
    }
    halve(&mut points[..middle], &mut places[..middle]);
    halve(&mut points[middle..], &mut places[middle..]);
}

/// An assignment that can be worked out a little at a time.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Auction {
    points: Vec<DVec2>,
    /// Ordered so that each node of the tree covers a range.
    lots: Vec<Lot>,
    /// A binary tree over the lots, with the children of node k at 2k and 2k + 1.
    nodes: Vec<Node>,
    bidders: Vec<u32>,
    least_bid: f64,
    tolerance: f64,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Lot {
    at: DVec2,
    price: f64,
    place: u32,
    holder: u32,
}

/// No price in the node is below the plane `floor + slope · (at - bounds.centre())`. Prices rise
/// steadily along the way that people move, so a level floor would prune next to nothing.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Node {
    bounds: Bounds,
    floor: f64,
    slope: DVec2,
}

impl Node {
    fn least_cost(&self, point: DVec2) -> f64 {
        let best = (point - self.slope / 2.0).max(self.bounds.min).min(self.bounds.max);
        best.distance_squared(point) + self.floor_at(best)
    }

    fn floor_at(&self, point: DVec2) -> f64 {
        self.floor + self.slope.dot(point - self.bounds.centre())
    }
}

/// The cheapest lot so far, its cost, and the cost of the next cheapest.
struct Offers {
    lot: usize,
    costs: [f64; 2],
}

impl Auction {
    /// Points beyond the number of places, and places beyond the number of points, are left out.
    pub fn new(points: &[DVec2], places: &[DVec2], tolerance: f64) -> Self {
        let count = points.len().min(places.len());
        // Moving or scaling a set changes no choice, and prices settle sooner if the sets overlap.
        let (points, point_spread) = normalised(&points[..count]);
        let (places, spread) = normalised(&places[..count]);
        let lot = |(at, place)| Lot { at, price: 0.0, place, holder: NOBODY };
        let empty = Node { bounds: Bounds::EMPTY, floor: 0.0, slope: DVec2::ZERO };
        let mut auction = Self {
            points,
            lots: places.into_iter().zip(0..).map(lot).collect(),
            nodes: vec![empty; 2 * count.div_ceil(PLACES_PER_LEAF).next_power_of_two()],
            bidders: Vec::new(),
            least_bid: 0.25,
            tolerance: (tolerance / (point_spread * spread)).clamp(1e-12, 0.1),
        };
        auction.divide(1, 0, count);
        auction
    }

    /// Takes at most `bids` more bids. Tells whether the auction is over.
    pub fn run(&mut self, bids: usize) -> bool {
        for _ in 0..bids {
            match self.bidders.pop() {
                Some(bidder) => self.bid(bidder),
                None if self.least_bid <= self.tolerance => return true,
                None => self.open_round(),
            }
        }
        false
    }

    /// For each point, the index of its place, once the auction is over.
    pub fn places(&self) -> Vec<u32> {
        let mut places = vec![0; self.lots.len()];
        for lot in self.lots.iter().filter(|lot| lot.holder != NOBODY) {
            places[lot.holder as usize] = lot.place;
        }
        places
    }

    fn open_round(&mut self) {
        self.least_bid = (self.least_bid * REFINEMENT).max(self.tolerance);
        self.lots.iter_mut().for_each(|lot| lot.holder = NOBODY);
        self.bidders.extend((0..self.lots.len() as u32).rev());
        self.tilt(1, 0, self.lots.len());
    }

    fn bid(&mut self, bidder: u32) {
        let mut offers = Offers { lot: 0, costs: [f64::INFINITY; 2] };
        self.look(1, 0, self.lots.len(), self.points[bidder as usize], &mut offers);
        let margin = offers.costs[1] - offers.costs[0];
        let lot = &mut self.lots[offers.lot];
        lot.price += self.least_bid + if margin.is_finite() { margin } else { 0.0 };
        let loser = std::mem::replace(&mut lot.holder, bidder);
        self.bidders.extend((loser != NOBODY).then_some(loser));
        self.raise(1, 0, self.lots.len(), offers.lot);
    }

    fn divide(&mut self, node: usize, start: usize, end: usize) {
        let bounds = Bounds::of(self.lots[start..end].iter().map(|lot| lot.at));
        self.nodes[node].bounds = bounds;
        if end - start > PLACES_PER_LEAF {
            let axis = usize::from(bounds.size().y > bounds.size().x);
            self.lots[start..end].sort_by(|a, b| a.at[axis].total_cmp(&b.at[axis]));
            self.divide(2 * node, start, start.midpoint(end));
            self.divide(2 * node + 1, start.midpoint(end), end);
        }
    }

    fn look(&self, node: usize, start: usize, end: usize, point: DVec2, offers: &mut Offers) {
        if end - start <= PLACES_PER_LEAF {
            for (index, lot) in (start..).zip(&self.lots[start..end]) {
                let cost = lot.at.distance_squared(point) + lot.price;
                if cost < offers.costs[0] {
                    *offers = Offers { lot: index, costs: [cost, offers.costs[0]] };
                } else {
                    offers.costs[1] = offers.costs[1].min(cost);
                }
            }
            return;
        }
        let middle = start.midpoint(end);
        let half =
            |child: usize, start, end| (self.nodes[child].least_cost(point), child, start, end);
        let (first, second) = (half(2 * node, start, middle), half(2 * node + 1, middle, end));
        for (least, child, start, end) in
            if first.0 <= second.0 { [first, second] } else { [second, first] }
        {
            if least < offers.costs[1] {
                self.look(child, start, end, point, offers);
            }
        }
    }

    /// Fits each node's slope to the present prices.
    fn tilt(&mut self, node: usize, start: usize, end: usize) {
        let lots = &self.lots[start..end];
        let centre = plane::mean(lots.iter().map(|lot| lot.at));
        let (mut rise, mut run) = (DVec2::ZERO, DVec2::splat(1e-12));
        for lot in lots {
            rise += (lot.at - centre) * lot.price;
            run += (lot.at - centre) * (lot.at - centre);
        }
        self.nodes[node].slope = rise / run;
        self.fit_floor(node, start, end);
        if end - start > PLACES_PER_LEAF {
            self.tilt(2 * node, start, start.midpoint(end));
            self.tilt(2 * node + 1, start.midpoint(end), end);
        }
    }

    fn fit_floor(&mut self, node: usize, start: usize, end: usize) {
        let node = &mut self.nodes[node];
        let above = self.lots[start..end].iter().map(|lot| lot.price - node.floor_at(lot.at));
        node.floor += above.fold(f64::INFINITY, f64::min);
    }

    /// Lifts the floors above a lot whose price has risen.
    fn raise(&mut self, node: usize, start: usize, end: usize, lot: usize) {
        if end - start <= PLACES_PER_LEAF {
            return self.fit_floor(node, start, end);
        }
        let middle = start.midpoint(end);
        if lot < middle {
            self.raise(2 * node, start, middle, lot);
        } else {
            self.raise(2 * node + 1, middle, end, lot);
        }
        let parent = self.nodes[node];
        let lift = |child: &Node| {
            let centre = child.bounds.centre();
            let skew = (child.slope - parent.slope).abs().dot(child.bounds.size()) / 2.0;
            child.floor - parent.floor_at(centre) - skew
        };
        let lift = lift(&self.nodes[2 * node]).min(lift(&self.nodes[2 * node + 1]));
        self.nodes[node].floor += lift.max(0.0);
    }
}

/// The points about their mean, in units of their spread, and that spread.
fn normalised(points: &[DVec2]) -> (Vec<DVec2>, f64) {
    let centre = plane::mean(points.iter().copied());
    let squares: f64 = points.iter().map(|p| p.distance_squared(centre)).sum();
    let spread = (squares / points.len().max(1) as f64).sqrt().max(1e-3);
    (points.iter().map(|&p| (p - centre) / spread).collect(), spread)
}
