//! The colours that agents carry for whoever draws them.

use muster_geom::DVec2;

use super::World;
use crate::spec::{Colour, Settings, Shape};
use crate::types::GroupId;

impl World {
    /// Each agent's [colour](Settings::colour), if it has been given one, in the order of
    /// [`World::ids`].
    pub fn colours(&self) -> impl ExactSizeIterator<Item = Option<Colour>> {
        let agents = &self.state.agents;
        (0..agents.len()).map(|row| agents.colour.get(row).copied())
    }

    /// A formation's shape, the rows of its standing members, and each one's slot in the formation's
    /// own frame. `None` while the slots of a new shape are being worked out.
    #[doc(hidden)]
    pub fn slots_in_shape(&self, group: GroupId) -> Option<(&Shape, &[usize], &[DVec2])> {
        let (shape, slots) = self.behaviours.formation.get(group)?.slots_in_shape()?;
        let rows = &self.state.groups.get(group).ok()?.members;
        (rows.len() == slots.len()).then_some((shape, rows, slots))
    }

    /// Deals out the colours that these settings have, if any.
    pub(super) fn paint(&mut self, rows: &[usize], settings: &Settings) {
        let (Some(colours), agents) = (&settings.colour, &mut self.state.agents) else { return };
        for &row in rows {
            agents.colour.set(row, Colour::dealt(colours, 0, agents.seed[row]).map(Box::new));
        }
    }
}
