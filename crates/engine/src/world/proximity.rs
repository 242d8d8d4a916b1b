//! Finding the agents near a point, between two steps.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering};

use muster_geom::{DVec2, DVec3, Point};

use super::World;
use crate::types::AgentId;

const STRIP_HEIGHT_METRES: f64 = 4.0;
/// Sorting the agents takes as long as about this many scans of them.
const SCANS_BEFORE_SORTING: u32 = 16;

/// The agents in strips along x, sorted once they have been asked for often enough.
#[derive(Debug, Default)]
pub(crate) struct Proximity {
    scans: AtomicU32,
    sorted: OnceLock<Vec<Entry>>,
}

#[derive(Debug)]
struct Entry {
    strip: i64,
    position: DVec3,
    row: usize,
}

impl Clone for Proximity {
    fn clone(&self) -> Self {
        Self::default()
    }
}

fn strip_of(y: f64) -> i64 {
    (y / STRIP_HEIGHT_METRES).floor() as i64
}

impl Proximity {
    /// Visits at least the agents within the rectangle, each with its row.
    fn visit(
        &self,
        positions: &[[f64; 3]],
        [min, max]: [DVec2; 2],
        mut visit: impl FnMut(usize, DVec3),
    ) {
        let all = positions.iter().copied().map(DVec3::from).enumerate();
        if self.sorted.get().is_none()
            && self.scans.fetch_add(1, Ordering::Relaxed) < SCANS_BEFORE_SORTING
        {
            return all.for_each(|(row, position)| visit(row, position));
        }
        let mut rest = &self.sorted.get_or_init(|| {
            let mut entries: Vec<Entry> = all
                .map(|(row, position)| Entry { strip: strip_of(position.y), position, row })
                .collect();
            entries.sort_unstable_by(|a, b| {
                a.strip.cmp(&b.strip).then(a.position.x.total_cmp(&b.position.x))
            });
            entries
        })[..];
        let (mut strip, last) = (strip_of(min.y), strip_of(max.y));
        while strip <= last {
            rest = &rest[rest.partition_point(|it| (it.strip, it.position.x) < (strip, min.x))..];
            let inside = rest.iter().take_while(|it| it.strip == strip && it.position.x <= max.x);
            inside.for_each(|it| visit(it.row, it.position));
            let Some(next) = rest.first() else { break };
            strip = next.strip.max(strip + 1);
        }
    }
}

impl World {
    /// The agents whose centres are within `distance` metres of a point, nearest first. For a point
    /// without a z, heights do not count.
    pub fn agents_near(&self, point: impl Into<Point>, distance: f64) -> Vec<AgentId> {
        self.rows_near(point.into(), distance)
            .into_iter()
            .map(|row| self.state.agents.id[row])
            .collect()
    }

    pub(super) fn rows_near(&self, point: Point, distance: f64) -> Vec<usize> {
        let (agents, mut near) = (&self.state.agents, Vec::new());
        // The margin covers rounding.
        let square = [-1.0, 1.0].map(|side| point.xy() + side * (distance + 1e-6));
        self.proximity.visit(&agents.position, square, |row, position| {
            let rise = point.z().map_or(0.0, |z| position.z - z);
            let its_distance = (position.truncate() - point.xy()).extend(rise).length();
            if its_distance <= distance {
                near.push((its_distance.to_bits(), row));
            }
        });
        near.sort_unstable();
        near.into_iter().map(|(_, row)| row).collect()
    }
}
