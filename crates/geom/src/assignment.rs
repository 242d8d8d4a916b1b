//! Assigns points to slots so that the sum of squared distances is least. Agents that walk straight
//! to slots so assigned, and arrive together, never meet.
//!
//! This is Bertsekas's auction. A point without a slot bids for its cheapest slot, which raises
//! that slot's price and evicts its holder. Rounds with ever smaller minimum bids converge on the
//! optimum.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::{Bounds, plane};

const NO_HOLDER: u32 = u32::MAX;
const SLOTS_PER_LEAF: usize = 8;
/// Each round's minimum bid is the previous round's times this factor.
const MIN_BID_FACTOR: f64 = 0.2;

/// For each point, the index of its slot. The mean cost is within `tolerance` of the optimum.
pub fn assign(points: &[DVec2], slots: &[DVec2], tolerance: f64) -> Vec<u32> {
    let mut auction = Auction::new(points, slots, tolerance);
    while !auction.run(usize::MAX) {}
    auction.assigned_slots()
}

/// A quick approximation of [`assign`]. It halves both sets recursively, and gives each half of the
/// points the matching half of the slots.
pub fn assign_roughly(points: &[DVec2], slots: &[DVec2]) -> Vec<u32> {
    let count = points.len().min(slots.len());
    let numbered =
        |positions: &[DVec2]| positions[..count].iter().copied().zip(0..).collect::<Vec<_>>();
    let (mut points, mut slots) = (numbered(points), numbered(slots));
    halve(&mut points, &mut slots);
    let mut taken = vec![0; count];
    points.iter().zip(&slots).for_each(|(point, slot)| taken[point.1 as usize] = slot.1);
    taken
}

fn halve(points: &mut [(DVec2, u32)], slots: &mut [(DVec2, u32)]) {
    if points.len() < 2 {
        return;
    }
    let size = Bounds::of(slots.iter().map(|slot| slot.0)).size();
    let (axis, middle) = (usize::from(size.y > size.x), points.len() / 2);
    for positions in [&mut *points, &mut *slots] {
        positions.select_nth_unstable_by(middle, |a, b| {
            a.0[axis].total_cmp(&b.0[axis]).then(a.1.cmp(&b.1))
        });
    }
    halve(&mut points[..middle], &mut slots[..middle]);
    halve(&mut points[middle..], &mut slots[middle..]);
}

/// An assignment that can be computed in slices.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Auction {
    points: Vec<DVec2>,
    /// Ordered so that each node of the tree covers a range.
    priced: Vec<PricedSlot>,
    /// A binary tree over `priced`, with the children of node k at 2k and 2k + 1.
    nodes: Vec<PriceNode>,
    bidders: Vec<u32>,
    min_bid: f64,
    tolerance: f64,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct PricedSlot {
    at: DVec2,
    price: f64,
    index: u32,
    holder: u32,
}

/// No price in the node is below the plane `floor + slope · (at - bounds.centre())`. Prices rise
/// steadily in the direction in which the points have to move, so a level floor would prune almost
/// nothing.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct PriceNode {
    bounds: Bounds,
    floor: f64,
    slope: DVec2,
}

impl PriceNode {
    fn cost_bound(&self, point: DVec2) -> f64 {
        let best = (point - self.slope / 2.0).max(self.bounds.min).min(self.bounds.max);
        best.distance_squared(point) + self.floor_at(best)
    }

    fn floor_at(&self, point: DVec2) -> f64 {
        self.floor + self.slope.dot(point - self.bounds.centre())
    }
}

/// The cheapest slot so far, its cost, and the cost of the second cheapest.
struct BestSlots {
    slot: usize,
    costs: [f64; 2],
}

impl Auction {
    /// If the two lists differ in length, the end of the longer list is left out.
    pub fn new(points: &[DVec2], slots: &[DVec2], tolerance: f64) -> Self {
        let count = points.len().min(slots.len());
        // Moving or scaling a set does not change the optimum, and prices settle sooner if the sets
        // overlap.
        let (points, point_spread) = normalised(&points[..count]);
        let (slots, spread) = normalised(&slots[..count]);
        let slot = |(at, index)| PricedSlot { at, price: 0.0, index, holder: NO_HOLDER };
        let empty = PriceNode { bounds: Bounds::EMPTY, floor: 0.0, slope: DVec2::ZERO };
        let mut auction = Self {
            points,
            priced: slots.into_iter().zip(0..).map(slot).collect(),
            nodes: vec![empty; node_count(count)],
            bidders: Vec::new(),
            min_bid: 0.25,
            tolerance: (tolerance / (point_spread * spread)).clamp(1e-12, 0.1),
        };
        auction.build_tree(1, 0, count);
        auction
    }

    /// Takes at most `bids` more bids. Tells whether the auction is over.
    pub fn run(&mut self, bids: usize) -> bool {
        for _ in 0..bids {
            match self.bidders.pop() {
                Some(bidder) => self.bid(bidder),
                None if self.min_bid <= self.tolerance => return true,
                None => self.start_round(),
            }
        }
        false
    }

    /// For each point, the index of its slot, once the auction is over.
    pub fn assigned_slots(&self) -> Vec<u32> {
        let mut slots = vec![0; self.priced.len()];
        for slot in self.priced.iter().filter(|slot| slot.holder != NO_HOLDER) {
            slots[slot.holder as usize] = slot.index;
        }
        slots
    }

    /// Whether an auction that was read from a snapshot can go on, for `count` points.
    pub fn is_sound(&self, count: usize) -> bool {
        let is_index = |index: u32| (index as usize) < count;
        let is_sound = |slot: &PricedSlot| {
            is_index(slot.index) && (slot.holder == NO_HOLDER || is_index(slot.holder))
        };
        [self.points.len(), self.priced.len()] == [count; 2]
            && self.nodes.len() == node_count(count)
            && self.priced.iter().all(is_sound)
            && self.bidders.iter().copied().all(is_index)
    }

    fn start_round(&mut self) {
        self.min_bid = (self.min_bid * MIN_BID_FACTOR).max(self.tolerance);
        self.priced.iter_mut().for_each(|slot| slot.holder = NO_HOLDER);
        self.bidders.extend((0..self.priced.len() as u32).rev());
        self.fit_slopes(1, 0, self.priced.len());
    }

    fn bid(&mut self, bidder: u32) {
        let mut best = BestSlots { slot: 0, costs: [f64::INFINITY; 2] };
        self.find_best(1, 0, self.priced.len(), self.points[bidder as usize], &mut best);
        let margin = best.costs[1] - best.costs[0];
        let slot = &mut self.priced[best.slot];
        slot.price += self.min_bid + if margin.is_finite() { margin } else { 0.0 };
        let loser = std::mem::replace(&mut slot.holder, bidder);
        self.bidders.extend((loser != NO_HOLDER).then_some(loser));
        self.raise_floors(1, 0, self.priced.len(), best.slot);
    }

    fn build_tree(&mut self, node: usize, start: usize, end: usize) {
        let bounds = Bounds::of(self.priced[start..end].iter().map(|slot| slot.at));
        self.nodes[node].bounds = bounds;
        if end - start > SLOTS_PER_LEAF {
            let axis = usize::from(bounds.size().y > bounds.size().x);
            self.priced[start..end].sort_by(|a, b| a.at[axis].total_cmp(&b.at[axis]));
            self.build_tree(2 * node, start, start.midpoint(end));
            self.build_tree(2 * node + 1, start.midpoint(end), end);
        }
    }

    fn find_best(&self, node: usize, start: usize, end: usize, point: DVec2, best: &mut BestSlots) {
        if end - start <= SLOTS_PER_LEAF {
            for (index, slot) in (start..).zip(&self.priced[start..end]) {
                let cost = slot.at.distance_squared(point) + slot.price;
                if cost < best.costs[0] {
                    *best = BestSlots { slot: index, costs: [cost, best.costs[0]] };
                } else {
                    best.costs[1] = best.costs[1].min(cost);
                }
            }
            return;
        }
        let middle = start.midpoint(end);
        let half =
            |child: usize, start, end| (self.nodes[child].cost_bound(point), child, start, end);
        let (first, second) = (half(2 * node, start, middle), half(2 * node + 1, middle, end));
        for (bound, child, start, end) in
            if first.0 <= second.0 { [first, second] } else { [second, first] }
        {
            if bound < best.costs[1] {
                self.find_best(child, start, end, point, best);
            }
        }
    }

    /// Fits each node's slope to the present prices.
    fn fit_slopes(&mut self, node: usize, start: usize, end: usize) {
        let priced = &self.priced[start..end];
        let centre = plane::mean(priced.iter().map(|slot| slot.at));
        let (mut rise, mut run) = (DVec2::ZERO, DVec2::splat(1e-12));
        for slot in priced {
            rise += (slot.at - centre) * slot.price;
            run += (slot.at - centre) * (slot.at - centre);
        }
        self.nodes[node].slope = rise / run;
        self.fit_floor(node, start, end);
        if end - start > SLOTS_PER_LEAF {
            self.fit_slopes(2 * node, start, start.midpoint(end));
            self.fit_slopes(2 * node + 1, start.midpoint(end), end);
        }
    }

    fn fit_floor(&mut self, node: usize, start: usize, end: usize) {
        let node = &mut self.nodes[node];
        let above = self.priced[start..end].iter().map(|slot| slot.price - node.floor_at(slot.at));
        node.floor += above.fold(f64::INFINITY, f64::min);
    }

    /// Raises the price floors of the nodes above a slot whose price has risen.
    fn raise_floors(&mut self, node: usize, start: usize, end: usize, slot: usize) {
        if end - start <= SLOTS_PER_LEAF {
            return self.fit_floor(node, start, end);
        }
        let middle = start.midpoint(end);
        if slot < middle {
            self.raise_floors(2 * node, start, middle, slot);
        } else {
            self.raise_floors(2 * node + 1, middle, end, slot);
        }
        let parent = self.nodes[node];
        let lift = |child: &PriceNode| {
            let centre = child.bounds.centre();
            let skew = (child.slope - parent.slope).abs().dot(child.bounds.size()) / 2.0;
            child.floor - parent.floor_at(centre) - skew
        };
        let lift = lift(&self.nodes[2 * node]).min(lift(&self.nodes[2 * node + 1]));
        self.nodes[node].floor += lift.max(0.0);
    }
}

fn node_count(slot_count: usize) -> usize {
    2 * slot_count.div_ceil(SLOTS_PER_LEAF).next_power_of_two()
}

/// The points relative to their mean and in units of their spread, and that spread.
fn normalised(points: &[DVec2]) -> (Vec<DVec2>, f64) {
    let centre = plane::mean(points.iter().copied());
    let squares: f64 = points.iter().map(|p| p.distance_squared(centre)).sum();
    let spread = (squares / points.len().max(1) as f64).sqrt().max(1e-3);
    (points.iter().map(|&p| (p - centre) / spread).collect(), spread)
}
