//! After each step: all numbers are finite, no one is in a wall, and no two overlap.

use muster::{EventKind, World};
use muster_geom::{DVec3, plane};

use super::Outcome;
use crate::make::{Kind, Script};
use crate::site::SHORTEST;

/// After a spawn or an edit, in seconds.
const GRACE: f64 = 3.0;
/// As a share of two radii, and in metres.
const MOST_OVERLAP: f64 = 0.01;
const MOST_IN_A_WALL: f64 = 0.01;
/// A bake keeps a level's own walls to within this many radii: 1.3 voxels.
pub const BAKED_SLACK: f64 = 0.65 * 1.125;

#[derive(Clone, Debug)]
pub struct Body {
    pub id: usize,
    pub group: u32,
    pub at: DVec3,
    pub radius: f64,
    pub flies: bool,
    pub is_present: bool,
    pub is_on_link: bool,
    pub excused_until: f64,
}

impl std::fmt::Display for Body {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "agent {} of g{} at {:.2}", self.id, self.group, self.at)
    }
}

/// All who have ever been in the world, by id.
pub struct Bodies<'a> {
    script: &'a Script,
    pub all: Vec<Body>,
}

impl<'a> Bodies<'a> {
    pub fn new(script: &'a Script) -> Self {
        Self { script, all: Vec::new() }
    }

    /// The step began at the time `before`.
    pub fn watch(&mut self, world: &World, before: f64, outcome: &mut Outcome) {
        let vectors = world.positions().iter().chain(world.velocities()).flatten();
        let angles = [world.headings(), world.pitches(), world.rolls(), world.phases()];
        if !vectors.chain(angles.into_iter().flatten()).all(|number| number.is_finite()) {
            return outcome.fault("nan", || "a number is not finite".into());
        }
        let time = before.max(0.0) + 1e-6;
        self.follow(world, before, time);
        let watched = |body: &&Body| body.is_present && world.time() > body.excused_until;
        let watched: Vec<&Body> = self.all.iter().filter(watched).collect();
        for (index, body) in watched.iter().enumerate() {
            let depth = self.depth_in_walls(body, body.at, time);
            if depth > MOST_IN_A_WALL && !body.is_on_link {
                outcome.fault("wall", || format!("{} is {depth:.3} m in a wall", self.name(body)));
            }
            for other in &watched[..index] {
                let share = overlap(body, other);
                outcome.overlap = outcome.overlap.max(share);
                if share > MOST_OVERLAP {
                    let [one, other] = [body, other].map(|body| self.name(body));
                    outcome
                        .fault("overlap", || format!("{one} is {:.1} % in {other}", 100.0 * share));
                }
            }
        }
    }

    pub fn name(&self, body: &Body) -> String {
        let link = if body.is_on_link { ", on a link" } else { "" };
        format!("{body} ({:?}{link})", self.script.troops[body.group as usize].kind)
    }

    fn follow(&mut self, world: &World, before: f64, time: f64) {
        let is_edit = |edit: &f64| (before - 1e-6..world.time() - 1e-6).contains(edit);
        let is_edited = self.script.edits.iter().any(is_edit);
        self.all.iter_mut().for_each(|body| body.is_present = false);
        for (row, radius) in world.radii().enumerate() {
            let (id, group) =
                (world.ids()[row].number() as usize, world.memberships()[row].number());
            let (troop, old) = (&self.script.troops[group as usize], self.all.get(id));
            let mut body = Body {
                id,
                group,
                at: world.positions()[row].into(),
                radius,
                flies: troop.kind == Kind::Flyers,
                is_present: true,
                is_on_link: old.is_some_and(|old| old.is_on_link),
                excused_until: old.map_or(f64::MIN, |old| old.excused_until),
            };
            if is_edited || old.is_none_or(|old| (old.group, old.radius) != (group, radius)) {
                // Whoever is so deep in a wall that it cannot get out in time has as long as it needs.
                let needed = 1.0 + self.way_out(&body, time) / troop.speed[0];
                body.excused_until = body.excused_until.max(world.time() + GRACE.max(needed));
            }
            // Those whose ids are skipped have left in the step in which they entered.
            self.all.resize(self.all.len().max(id + 1), Body { is_present: false, ..body });
            self.all[id] = body;
        }
        for event in world.events() {
            if let Some(body) = self.all.get_mut(event.agent.number() as usize) {
                body.is_on_link = event.kind == EventKind::EnteredLink
                    || (body.is_on_link && event.kind != EventKind::LeftLink);
            }
        }
    }

    fn depth_in_walls(&self, body: &Body, at: DVec3, time: f64) -> f64 {
        let (site, radius) = (&self.script.site, body.radius);
        if body.flies {
            radius - site.air(at, time, radius)
        } else {
            radius - site.room(at, body.group, time, [radius, BAKED_SLACK * radius])
        }
    }

    /// The distance to the nearest point with room to spare.
    fn way_out(&self, body: &Body, time: f64) -> f64 {
        let roomy = Body { radius: 1.25 * body.radius + 0.05, ..*body };
        let is_free = |&distance: &f64| {
            let ways =
                (0..32).map(|k| plane::direction(f64::from(k) * std::f64::consts::TAU / 32.0));
            ways.map(|way| body.at + (way * distance).extend(0.0))
                .any(|at| self.depth_in_walls(&roomy, at, time) <= 0.0)
        };
        (0..200).map(|k| 0.25 * f64::from(k)).find(is_free).unwrap_or(0.0)
    }
}

/// As a share of their two radii. A flyer is a ball, and a walker a cylinder.
fn overlap(a: &Body, b: &Body) -> f64 {
    let (offset, touching) = (b.at - a.at, a.radius + b.radius);
    if offset.truncate().length_squared() >= touching * touching {
        return 0.0;
    }
    let apart = offset.truncate().length();
    let depth = match (a.flies, b.flies) {
        (true, true) => touching - offset.length(),
        (false, false) => (touching - apart).min(SHORTEST - offset.z.abs()),
        (true, false) => return overlap(b, a),
        (false, true) => {
            let gaps = DVec3::new(apart - a.radius, -offset.z, offset.z - SHORTEST);
            b.radius - gaps.max(DVec3::ZERO).length()
        }
    };
    depth / touching
}
