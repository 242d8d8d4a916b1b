//! Whether a way leads from one point to another once all edits are made, by flooding a grid.
//!
//! It is asked twice: for a body a little larger than the agent, and for one a little smaller. A gap
//! that only the smaller passes is doubtful.

use muster_geom::{Bounds, DVec2, DVec3, dvec2};

use crate::make::QUIET;
use crate::site::{Patch, STOREY, Site, Stuff};

/// In metres.
pub const CELL: f64 = 0.125;
/// The grid reaches this far beyond the stage and all solids.
const BORDER: f64 = 6.0;
/// A link's end is moved by up to this much more than a body's radius.
const LINK_REACH: f64 = 1.0;

/// Who asks, and how much room it is taken to need.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Probe {
    pub group: u32,
    pub radius: f64,
    /// A flyer asks at this z.
    pub height: Option<f64>,
    /// Whether doubt counts for a way, or against it.
    pub is_hopeful: bool,
}

/// The ground, divided into the parts within which one probe can move.
pub struct Regions {
    min: DVec2,
    size: [usize; 2],
    /// By storey, row and column: 0 where it does not fit, and else the number of the part.
    cells: Vec<u32>,
    hops: Vec<[u32; 2]>,
}

const FREE: u32 = u32::MAX;

impl Regions {
    /// `firm` are the feet and the radii of bodies that count as walls.
    pub fn new(site: &Site, probe: Probe, firm: &[(DVec3, f64)]) -> Self {
        let stage = Bounds::of(site.stage.iter().copied());
        let all = site.solids.iter().fold(stage, |all, solid| all.union(solid.patch.bounds));
        let all = site.edge.as_ref().map_or(all.grown(BORDER), |edge| {
            let is_open = probe.height.is_some() && site.deck.is_some();
            if is_open { all.grown(BORDER) } else { all.grown(BORDER).intersection(edge.bounds) }
        });
        let size = (all.size() / CELL).ceil().to_array().map(|cells| cells as usize);
        let storeys = if site.deck.is_some() && probe.height.is_none() { 2 } else { 1 };
        let cells = vec![FREE; storeys * size[0] * size[1]];
        let mut regions = Self { min: all.min, size, cells, hops: Vec::new() };
        (0..storeys).for_each(|storey| regions.carve(site, probe, storey));
        for &(feet, radius) in firm {
            let body = Patch::new(vec![feet.truncate()], radius);
            (0..storeys).for_each(|storey| regions.block(storey, &body, probe.radius));
        }
        regions.number();
        if probe.height.is_none() {
            regions.join(site, probe);
        }
        regions
    }

    /// Whether a way leads from within `slack` of one point to within `reach` of another.
    pub fn leads(
        &self,
        site: &Site,
        (from, slack): (DVec3, f64),
        (to, reach): (DVec3, f64),
    ) -> bool {
        let mut reached = self.near(site, from, slack);
        while let Some([_, next]) =
            self.hops.iter().find(|[from, to]| reached.contains(from) && !reached.contains(to))
        {
            reached.push(*next);
        }
        self.near(site, to, reach).iter().any(|part| reached.contains(part))
    }

    fn carve(&mut self, site: &Site, probe: Probe, storey: usize) {
        let is_held = probe.height.is_none() || site.deck.is_none();
        if let Some(edge) = site.edge_of(storey).filter(|_| is_held) {
            let all = Bounds::of([DVec2::MIN, DVec2::MAX]);
            self.clear(storey, all, |point| -edge.distance(point) - probe.radius);
        }
        let feet = site.floor + STOREY * storey as f64;
        for solid in site.solids.iter().filter(|solid| solid.stands_at(QUIET)) {
            let bars = match probe.height {
                Some(_) if matches!(solid.stuff, Stuff::ClosedTo(_)) => false,
                Some(z) => solid.span[0] < z + probe.radius && solid.span[1] > z - probe.radius,
                None => solid.bars(probe.group, feet),
            };
            if bars {
                self.block(storey, &solid.patch, probe.radius);
            }
        }
    }

    fn block(&mut self, storey: usize, patch: &Patch, radius: f64) {
        let bounds = patch.bounds.grown(radius.max(0.0));
        self.clear(storey, bounds, |point| patch.distance(point) - radius);
    }

    /// Blocks the cells whose room is negative. Room changes by no more than the way gone.
    fn clear(&mut self, storey: usize, bounds: Bounds, room_at: impl Fn(DVec2) -> f64) {
        let (mut last, mut room) = (self.min, 0.0);
        for (cell, middle) in self.within(storey, bounds) {
            if room * room <= middle.distance_squared(last) {
                (last, room) = (middle, room_at(middle));
            }
            self.cells[cell] *= u32::from(room >= 0.0);
        }
    }

    fn number(&mut self) {
        let ([columns, rows], mut open) = (self.size, Vec::new());
        for first in 0..self.cells.len() {
            open.extend((self.cells[first] == FREE).then_some(first));
            while let Some(cell) = open.pop() {
                let (column, row) = (cell % columns, cell / columns % rows);
                let sides = [
                    (column > 0, cell.wrapping_sub(1)),
                    (column + 1 < columns, cell + 1),
                    (row > 0, cell.wrapping_sub(columns)),
                    (row + 1 < rows, cell + columns),
                    (true, cell),
                ];
                for (exists, next) in sides {
                    if exists && self.cells[next] == FREE {
                        self.cells[next] = first as u32 + 1;
                        open.push(next);
                    }
                }
            }
        }
    }

    /// Adds the hops of the links, and those from storey to storey on the ramp.
    fn join(&mut self, site: &Site, probe: Probe) {
        let reach = if probe.is_hopeful { 2.0 * (probe.radius + LINK_REACH) } else { CELL };
        for ends in &site.hops {
            let [from, to] = ends.map(|end| self.near(site, end, reach));
            self.hops.extend(from.iter().flat_map(|&from| to.iter().map(move |&to| [from, to])));
        }
        let Some(ramp) = site.deck.as_ref().and_then(|deck| deck.ramp.as_ref()) else { return };
        for (cell, middle) in self.within(0, ramp.bounds) {
            let [low, high] = [cell, cell + self.size[0] * self.size[1]].map(|it| self.cells[it]);
            if low.min(high) != 0
                && !self.hops.contains(&[low, high])
                && ramp.distance(middle) < 0.0
            {
                self.hops.extend([[low, high], [high, low]]);
            }
        }
    }

    /// The parts within `reach` of a point. From beyond the grid, one gets to its border.
    fn near(&self, site: &Site, point: DVec3, reach: f64) -> Vec<u32> {
        let storeys = self.cells.len() / (self.size[0] * self.size[1]);
        let max = self.min + dvec2(self.size[0] as f64, self.size[1] as f64) * CELL;
        let edge = site.edge.as_ref().filter(|_| site.deck.is_none() || storeys == 2);
        let is_held = edge.is_some_and(|it| it.distance(point.truncate()) > 0.0);
        let centre = if is_held { point.truncate() } else { point.truncate().clamp(self.min, max) };
        let mut parts = Vec::new();
        for storey in 0..storeys {
            let rise = STOREY * storey.abs_diff(site.storey_of(point.z).min(storeys - 1)) as f64;
            for (cell, middle) in self.within(storey, Bounds::of([centre]).grown(reach)) {
                let (part, apart) = (self.cells[cell], (middle - centre).extend(rise).length());
                if part != 0 && apart <= reach && !parts.contains(&part) {
                    parts.push(part);
                }
            }
        }
        parts
    }

    /// The index and the middle of each cell that the bounds touch.
    fn within(
        &self,
        storey: usize,
        bounds: Bounds,
    ) -> impl Iterator<Item = (usize, DVec2)> + use<> {
        let (min, size @ [columns, rows]) = (self.min, self.size);
        let [across, up] = [0, 1].map(|axis| {
            let [low, high] = [bounds.min, bounds.max].map(|end| (end - min)[axis] / CELL);
            low as usize..(high.ceil() as usize).min(size[axis])
        });
        up.flat_map(move |row| across.clone().map(move |column| (column, row))).map(
            move |(x, y)| {
                ((storey * rows + y) * columns + x, min + (dvec2(x as f64, y as f64) + 0.5) * CELL)
            },
        )
    }
}
