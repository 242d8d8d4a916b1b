//! Keeps the bodies that stand and do not yield in the meshes of those who do.

use std::collections::BTreeMap;

use muster_geom::{Bounds, DVec2};
use muster_nav::internal::StandingBody;

use super::World;
use super::ground::PathEffect;

/// Each change rebuilds parts of meshes, so changes are collected over this many steps.
const STEPS_PER_UPDATE: u64 = 16;
const MAX_DISCS_PER_BODY: f64 = 32.0;
/// A disc's number holds its index above the agent's id, and below the top bit, which is the terrain's.
const DISC_INDEX_SHIFT: u32 = 56;

impl World {
    pub(super) fn update_standing_bodies(&mut self) {
        if !self.state.step_count.is_multiple_of(STEPS_PER_UPDATE) {
            return;
        }
        let (now, before) = (self.standing_bodies(), self.state.terrain.standing_bodies());
        let gone = before.iter().filter(|(id, body)| now.get(id) != Some(body));
        let come = now.iter().filter(|(id, body)| before.get(id) != Some(body));
        let changes: Vec<_> = (gone.map(|(&id, &body)| (id, body, false)))
            .chain(come.map(|(&id, &body)| (id, body, true)))
            .collect();
        for (id, body, stands) in changes {
            self.state.terrain.set_standing(id, stands.then_some(body));
            let effect = if stands { PathEffect::Cuts } else { PathEffect::Shortens };
            self.note_edit(Bounds::of([body.feet.truncate()]).grown(body.radius), effect);
        }
    }

    fn standing_bodies(&self) -> BTreeMap<u64, StandingBody> {
        let context = self.state.context(0.0);
        let agents = context.agents;
        // An agent that has just entered has not come to rest yet, but will if it has nothing to do.
        let stands = |&row: &usize| {
            agents.location(row).is_resting
                || (agents.velocity_xy(row) == DVec2::ZERO && self.goals.is_done(context, row))
        };
        // A long body is a row of discs.
        let discs = |row: usize| {
            let (radius, height) = (agents.traits(row).radius, agents.traits(row).height);
            let gap = radius.max(agents.traits(row).length / MAX_DISCS_PER_BODY);
            (0_u64..).zip(agents.spine(row).points(gap)).map(move |(index, point)| {
                let feet = point.extend(agents.xyz(row).z);
                (
                    agents.id(row).0 ^ (index << DISC_INDEX_SHIFT),
                    StandingBody { feet, radius, height },
                )
            })
        };
        let unyielding = context.groups.all.iter().flat_map(|group| group.unyielding(agents));
        unyielding.filter(stands).flat_map(discs).collect()
    }
}
