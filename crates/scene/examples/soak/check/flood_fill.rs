//! Finds whether a path joins two points after the last edit, by a flood fill of a grid.
//!
//! The fill is done twice: for a body a little larger than the agent, and for one a little smaller.
//! A gap that only the smaller body passes is doubtful.

use muster_geom::{Bounds, DVec2, DVec3, dvec2};

use crate::generate::LAST_EDIT_SECONDS;
use crate::geometry::{Footprint, Geometry, PrismKind, STOREY_HEIGHT_METRES};

pub const CELL_METRES: f64 = 0.125;
/// The grid reaches this far beyond the layout and all solids.
const BORDER_METRES: f64 = 6.0;
/// A link's end is moved by up to this much more than a body's radius.
const LINK_SNAP_METRES: f64 = 1.0;

/// The body for which a grid is filled.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Probe {
    pub group: u32,
    pub radius: f64,
    /// A flyer's z.
    pub height: Option<f64>,
    /// Whether a doubtful gap counts as open.
    pub is_optimistic: bool,
}

/// The ground, divided into the connected components for one probe.
pub struct FloodFill {
    min: DVec2,
    size: [usize; 2],
    /// By storey, row and column: 0 where the probe does not fit, else the number of the component.
    cells: Vec<u32>,
    /// From one component to another, over a link or the ramp.
    connections: Vec<[u32; 2]>,
}

const FREE: u32 = u32::MAX;

impl FloodFill {
    /// `unyielding` are the feet and the radii of bodies that count as walls.
    pub fn new(geometry: &Geometry, probe: Probe, unyielding: &[(DVec3, f64)]) -> Self {
        let layout = Bounds::of(geometry.layout.iter().copied());
        let all =
            geometry.solids.iter().fold(layout, |all, solid| all.union(solid.footprint.bounds));
        let all = geometry.edge.as_ref().map_or(all.grown(BORDER_METRES), |edge| {
            let is_open = probe.height.is_some() && geometry.deck.is_some();
            if is_open {
                all.grown(BORDER_METRES)
            } else {
                all.grown(BORDER_METRES).intersection(edge.bounds)
            }
        });
        let size = (all.size() / CELL_METRES).ceil().to_array().map(|cells| cells as usize);
        let storeys = if geometry.deck.is_some() && probe.height.is_none() { 2 } else { 1 };
        let cells = vec![FREE; storeys * size[0] * size[1]];
        let mut fill = Self { min: all.min, size, cells, connections: Vec::new() };
        (0..storeys).for_each(|storey| fill.carve(geometry, probe, storey));
        for &(feet, radius) in unyielding {
            let body = Footprint::new(vec![feet.truncate()], radius);
            (0..storeys).for_each(|storey| fill.block(storey, &body, probe.radius));
        }
        fill.label_components();
        if probe.height.is_none() {
            fill.join(geometry, probe);
        }
        fill
    }

    /// Whether a path leads from within `slack` of one point to within `reach` of another.
    pub fn leads(
        &self,
        geometry: &Geometry,
        (from, slack): (DVec3, f64),
        (to, reach): (DVec3, f64),
    ) -> bool {
        let mut reached = self.components_near(geometry, from, slack);
        while let Some([_, next]) = self
            .connections
            .iter()
            .find(|[from, to]| reached.contains(from) && !reached.contains(to))
        {
            reached.push(*next);
        }
        self.components_near(geometry, to, reach)
            .iter()
            .any(|component| reached.contains(component))
    }

    fn carve(&mut self, geometry: &Geometry, probe: Probe, storey: usize) {
        let is_held = probe.height.is_none() || geometry.deck.is_none();
        if let Some(edge) = geometry.edge_of(storey).filter(|_| is_held) {
            let all = Bounds::of([DVec2::MIN, DVec2::MAX]);
            self.block_where(storey, all, |point| -edge.distance(point) - probe.radius);
        }
        let feet = geometry.floor + STOREY_HEIGHT_METRES * storey as f64;
        for solid in geometry.solids.iter().filter(|solid| solid.stands_at(LAST_EDIT_SECONDS)) {
            let blocks = match probe.height {
                Some(_) if matches!(solid.kind, PrismKind::ClosedTo(_)) => false,
                Some(z) => solid.span[0] < z + probe.radius && solid.span[1] > z - probe.radius,
                None => solid.blocks(probe.group, feet),
            };
            if blocks {
                self.block(storey, &solid.footprint, probe.radius);
            }
        }
    }

    fn block(&mut self, storey: usize, footprint: &Footprint, radius: f64) {
        let bounds = footprint.bounds.grown(radius.max(0.0));
        self.block_where(storey, bounds, |point| footprint.distance(point) - radius);
    }

    /// Blocks the cells whose clearance is negative. Clearance changes by at most the distance moved,
    /// so most cells can reuse the last value.
    fn block_where(&mut self, storey: usize, bounds: Bounds, clearance_at: impl Fn(DVec2) -> f64) {
        let (mut last, mut clearance) = (self.min, 0.0);
        for (cell, middle) in self.cells_within(storey, bounds) {
            if clearance * clearance <= middle.distance_squared(last) {
                (last, clearance) = (middle, clearance_at(middle));
            }
            self.cells[cell] *= u32::from(clearance >= 0.0);
        }
    }

    fn label_components(&mut self) {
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

    /// Connects components over the links, and from storey to storey over the ramp.
    fn join(&mut self, geometry: &Geometry, probe: Probe) {
        let reach =
            if probe.is_optimistic { 2.0 * (probe.radius + LINK_SNAP_METRES) } else { CELL_METRES };
        for ends in &geometry.link_ends {
            let [from, to] = ends.map(|end| self.components_near(geometry, end, reach));
            self.connections
                .extend(from.iter().flat_map(|&from| to.iter().map(move |&to| [from, to])));
        }
        let Some(ramp) = geometry.deck.as_ref().and_then(|deck| deck.ramp.as_ref()) else { return };
        for (cell, middle) in self.cells_within(0, ramp.bounds) {
            let [low, high] =
                [cell, cell + self.size[0] * self.size[1]].map(|cell| self.cells[cell]);
            if low.min(high) != 0
                && !self.connections.contains(&[low, high])
                && ramp.distance(middle) < 0.0
            {
                self.connections.extend([[low, high], [high, low]]);
            }
        }
    }

    /// The components within `reach` of a point. A point beyond the grid moves to the grid's border.
    fn components_near(&self, geometry: &Geometry, point: DVec3, reach: f64) -> Vec<u32> {
        let storeys = self.cells.len() / (self.size[0] * self.size[1]);
        let max = self.min + dvec2(self.size[0] as f64, self.size[1] as f64) * CELL_METRES;
        let edge = geometry.edge.as_ref().filter(|_| geometry.deck.is_none() || storeys == 2);
        let is_held = edge.is_some_and(|edge| edge.distance(point.truncate()) > 0.0);
        let centre = if is_held { point.truncate() } else { point.truncate().clamp(self.min, max) };
        let mut components = Vec::new();
        for storey in 0..storeys {
            let rise = STOREY_HEIGHT_METRES
                * storey.abs_diff(geometry.storey_of(point.z).min(storeys - 1)) as f64;
            for (cell, middle) in self.cells_within(storey, Bounds::of([centre]).grown(reach)) {
                let (component, apart) =
                    (self.cells[cell], (middle - centre).extend(rise).length());
                if component != 0 && apart <= reach && !components.contains(&component) {
                    components.push(component);
                }
            }
        }
        components
    }

    /// The index and the middle of each cell that the bounds touch.
    fn cells_within(
        &self,
        storey: usize,
        bounds: Bounds,
    ) -> impl Iterator<Item = (usize, DVec2)> + use<> {
        let (min, size @ [columns, rows]) = (self.min, self.size);
        let [across, up] = [0, 1].map(|axis| {
            let [low, high] = [bounds.min, bounds.max].map(|end| (end - min)[axis] / CELL_METRES);
            low as usize..(high.ceil() as usize).min(size[axis])
        });
        up.flat_map(move |row| across.clone().map(move |column| (column, row))).map(
            move |(x, y)| {
                (
                    (storey * rows + y) * columns + x,
                    min + (dvec2(x as f64, y as f64) + 0.5) * CELL_METRES,
                )
            },
        )
    }
}
