//! Whether an agent has a path to a point after the last edit.

use muster_geom::DVec3;

use super::bodies::{BAKED_SLACK_RADII, BodyCheck, TrackedAgent};
use super::flood_fill::{CELL_METRES, FloodFill, Probe};
use crate::generate::{LAST_EDIT_SECONDS, RandomScene};

/// Flyers find a path over every solid that ends lower than this above the floor.
const FLYOVER_HEIGHT_METRES: f64 = 12.0;

pub struct Reachability<'a> {
    generated: &'a RandomScene,
    fills: Vec<(Probe, FloodFill)>,
}

impl<'a> Reachability<'a> {
    pub fn new(generated: &'a RandomScene) -> Self {
        Self { generated, fills: Vec::new() }
    }

    /// Drops the fills in which agents count as walls, since those may have moved.
    pub fn refresh(&mut self) {
        let all_yield = self.generated.groups.iter().all(|group| group.yields);
        self.fills.retain(|(probe, _)| probe.is_optimistic || all_yield);
    }

    /// Whether a path may lead to within `reach` of the goal.
    pub fn may_reach(
        &mut self,
        body: &TrackedAgent,
        bodies: &BodyCheck<'_>,
        goal: DVec3,
        reach: f64,
    ) -> bool {
        let (geometry, start) =
            (&self.generated.geometry, (body.at, 2.0 * body.radius + CELL_METRES));
        let fill = self.fills(self.probe(body, bodies, true), bodies);
        // The short reach is much quicker, and nearly always enough.
        [reach.min(1.0), reach].into_iter().any(|reach| fill.leads(geometry, start, (goal, reach)))
    }

    /// Whether a path surely leads to within `reach` of the goal.
    pub fn surely_reaches(
        &mut self,
        body: &TrackedAgent,
        bodies: &BodyCheck<'_>,
        goal: DVec3,
        reach: f64,
    ) -> bool {
        let (geometry, probe) = (&self.generated.geometry, self.probe(body, bodies, false));
        let start = (body.at, CELL_METRES.max(if body.flies { 0.0 } else { 0.9 * body.radius }));
        // A flyer must also climb to the height of its path, and descend again.
        let is_open = |point: DVec3| {
            let is_clear = |k: u32| {
                let z = point.z
                    + (geometry.floor + FLYOVER_HEIGHT_METRES - point.z) * f64::from(k) / 20.0;
                geometry.air_clearance(point.with_z(z), LAST_EDIT_SECONDS, 9.0)
                    > probe.radius.min(2.0)
            };
            !body.flies || (0..=20).all(is_clear)
        };
        is_open(body.at)
            && is_open(goal)
            && self.fills(probe, bodies).leads(geometry, start, (goal, reach.max(CELL_METRES)))
    }

    fn probe(&self, body: &TrackedAgent, bodies: &BodyCheck<'_>, is_optimistic: bool) -> Probe {
        let (geometry, facts) =
            (&self.generated.geometry, &self.generated.groups[body.group as usize]);
        // A vehicle surely gets through only where it has room to turn round.
        let size = |it: &TrackedAgent| if facts.is_vehicle { 1.2 * it.reach() } else { it.radius };
        let members = bodies.all.iter().filter(|other| other.group == body.group);
        let (smallest, largest) =
            members.fold((f64::MAX, 0.0), |(a, b), it| (it.radius.min(a), size(it).max(b)));
        let slack = if geometry.deck.is_some() { BAKED_SLACK_RADII } else { 0.0 };
        let radius = match (is_optimistic, body.flies) {
            (true, _) => smallest * (1.0 - slack) - 0.71 * CELL_METRES,
            (false, true) => 3.0 * largest + 0.1 * facts.speed[1] + CELL_METRES,
            // A mesh rounds the radius up by an eighth, and its corners stand out by a twelfth.
            (false, false) => {
                let tile =
                    if facts.is_on_tiles { 0.75 * geometry.tile.unwrap_or(1.0) } else { 0.0 };
                largest * (1.22 + 2.0 * slack) + 0.03 + CELL_METRES / 2.0 + tile
            }
        };
        let height = body
            .flies
            .then_some(geometry.floor + if is_optimistic { 15.5 } else { FLYOVER_HEIGHT_METRES });
        let is_topless = body.flies && is_optimistic && geometry.ceiling.is_none();
        let height = if is_topless { Some(f64::MAX / 2.0) } else { height };
        Probe { group: body.group, radius, height, is_optimistic }
    }

    /// Agents that do not yield may block a path as a wall does.
    fn fills(&mut self, probe: Probe, bodies: &BodyCheck<'_>) -> &FloodFill {
        let index = self.fills.iter().position(|known| known.0 == probe).unwrap_or_else(|| {
            let is_unyielding = |body: &&TrackedAgent| {
                body.is_present
                    && !self.generated.groups[body.group as usize].yields
                    && !probe.is_optimistic
                    && probe.height.is_none()
            };
            let unyielding = bodies.all.iter().filter(is_unyielding);
            let is_alone = unyielding.clone().count() == 1;
            let unyielding = unyielding.filter(|body| !is_alone || body.group != probe.group);
            let unyielding: Vec<_> = unyielding.map(|body| (body.at, body.reach())).collect();
            self.fills.push((probe, FloodFill::new(&self.generated.geometry, probe, &unyielding)));
            self.fills.len() - 1
        });
        &self.fills[index].1
    }
}
