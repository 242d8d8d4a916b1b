//! The bounds of each run of rows, which spare a new group a look at every agent.

use muster_geom::Bounds;

use crate::state::AgentView;

/// Rows that entered together mostly stand together.
const ROWS_PER_RUN: usize = 64;

/// The bounds hold the bodies as seen from above. They are found when they are first needed.
#[derive(Clone, Debug, Default)]
pub(crate) struct RowBounds(Vec<Bounds>);

impl RowBounds {
    pub fn forget_from(&mut self, row: usize) {
        self.0.truncate(row / ROWS_PER_RUN);
    }

    /// In rising order, all rows whose bodies touch the area, and some more.
    pub(super) fn rows_near(
        &mut self,
        agents: AgentView<'_>,
        area: Bounds,
    ) -> impl Iterator<Item = usize> {
        let count = agents.len();
        let rows_of = move |run: usize| run * ROWS_PER_RUN..count.min((run + 1) * ROWS_PER_RUN);
        let body =
            |row: usize| Bounds::of([agents.point(row)]).grown(agents.traits(row).length / 2.0);
        for run in self.0.len()..count.div_ceil(ROWS_PER_RUN) {
            self.0.push(rows_of(run).map(body).fold(Bounds::EMPTY, Bounds::union));
        }
        let near = self.0.iter().enumerate().filter(move |(_, bounds)| bounds.touches(area));
        near.flat_map(move |(run, _)| rows_of(run))
    }
}
