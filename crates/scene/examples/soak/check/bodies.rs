//! After each step: all numbers are finite, no agent is in a wall, and no two agents overlap.

use muster::{EventKind, World};
use muster_geom::{DVec2, DVec3, Spine, plane};

use super::Findings;
use crate::generate::{Archetype, RandomScene};
use crate::geometry::MIN_WALKER_HEIGHT_METRES;

/// Overlaps and walls are not checked for this long after a spawn or an edit.
const GRACE_SECONDS: f64 = 3.0;
/// A share of the two radii.
const MAX_OVERLAP_SHARE: f64 = 0.01;
const MAX_WALL_DEPTH_METRES: f64 = 0.01;
/// A bake keeps a level's own walls to within this many radii: 1.3 voxels.
pub const BAKED_SLACK_RADII: f64 = 0.65 * 1.125;

#[derive(Clone, Debug)]
pub struct TrackedAgent {
    pub id: usize,
    pub group: u32,
    pub at: DVec3,
    pub radius: f64,
    /// From the centre to where the radius of the nose is measured from; zero for a disc.
    pub to_nose: DVec2,
    pub flies: bool,
    pub is_present: bool,
    pub is_on_link: bool,
    pub excused_until: f64,
}

impl TrackedAgent {
    fn spine(&self) -> Spine {
        Spine::between(self.at.truncate() - self.to_nose, self.at.truncate() + self.to_nose)
    }

    /// The radius of the disc that holds the whole body.
    pub fn reach(&self) -> f64 {
        self.radius + self.to_nose.length()
    }
}

impl std::fmt::Display for TrackedAgent {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "agent {} of g{} at {:.2}", self.id, self.group, self.at)
    }
}

/// Tracks every agent that has been in the world, by id.
pub struct BodyCheck<'a> {
    generated: &'a RandomScene,
    pub all: Vec<TrackedAgent>,
}

impl<'a> BodyCheck<'a> {
    pub fn new(generated: &'a RandomScene) -> Self {
        Self { generated, all: Vec::new() }
    }

    /// The step began at the time `before`.
    pub fn check_step(&mut self, world: &World, before: f64, findings: &mut Findings) {
        let vectors = world.positions().iter().chain(world.velocities()).flatten();
        let angles = [world.headings(), world.pitches(), world.rolls(), world.phases()];
        if !vectors.chain(angles.into_iter().flatten()).all(|number| number.is_finite()) {
            return findings.fault("nan", || "a number is not finite".into());
        }
        let time = before.max(0.0) + 1e-6;
        self.track(world, before, time);
        let watched = |body: &&TrackedAgent| body.is_present && world.time() > body.excused_until;
        let mut watched: Vec<&TrackedAgent> = self.all.iter().filter(watched).collect();
        watched.sort_by(|a, b| a.at.x.total_cmp(&b.at.x));
        let largest = watched.iter().map(|body| body.reach()).fold(0.0, f64::max);
        for (index, body) in watched.iter().enumerate() {
            let depth = self.depth_in_walls(body, body.at, time);
            if depth > MAX_WALL_DEPTH_METRES && !body.is_on_link {
                findings.fault("wall", || format!("{} is {depth:.3} m in a wall", self.name(body)));
            }
            let may_touch =
                |other: &&&TrackedAgent| body.at.x - other.at.x < body.reach() + largest;
            for other in watched[..index].iter().rev().take_while(may_touch) {
                let share = overlap(body, other);
                findings.overlap = findings.overlap.max(share);
                if share > MAX_OVERLAP_SHARE {
                    let [one, other] = [body, other].map(|body| self.name(body));
                    findings
                        .fault("overlap", || format!("{one} is {:.1} % in {other}", 100.0 * share));
                }
            }
        }
    }

    pub fn name(&self, body: &TrackedAgent) -> String {
        let link = if body.is_on_link { ", on a link" } else { "" };
        format!("{body} ({:?}{link})", self.generated.groups[body.group as usize].kind)
    }

    fn track(&mut self, world: &World, before: f64, time: f64) {
        let is_edit = |edit: &f64| (before - 1e-6..world.time() - 1e-6).contains(edit);
        let is_edited = self.generated.edits.iter().any(is_edit);
        self.all.iter_mut().for_each(|body| body.is_present = false);
        for (row, (radius, length)) in world.radii().zip(world.lengths()).enumerate() {
            let (id, group) =
                (world.ids()[row].number() as usize, world.memberships()[row].number());
            let (facts, old) = (&self.generated.groups[group as usize], self.all.get(id));
            let mut body = TrackedAgent {
                id,
                group,
                at: world.positions()[row].into(),
                radius,
                to_nose: plane::direction(world.headings()[row].to_radians())
                    * (length / 2.0 - radius),
                flies: facts.kind == Archetype::Flyers,
                is_present: true,
                is_on_link: old.is_some_and(|old| old.is_on_link),
                excused_until: old.map_or(f64::MIN, |old| old.excused_until),
            };
            // One that the game holds cannot get out of anything, and may be set down anywhere.
            let agent = world.ids()[row];
            let is_held = world.is_lifted(agent) == Ok(true)
                || (world.is_paused(agent) == Ok(true) && before < body.excused_until);
            if is_edited
                || is_held
                || old.is_none_or(|old| (old.group, old.radius) != (group, radius))
            {
                // An agent deep inside a new wall gets the time that walking out takes.
                let needed = 1.0 + self.exit_distance(&body, time) / facts.speed[0];
                body.excused_until =
                    body.excused_until.max(world.time() + GRACE_SECONDS.max(needed));
            }
            // A skipped id belongs to an agent that spawned and left within one step.
            self.all.resize(self.all.len().max(id + 1), TrackedAgent { is_present: false, ..body });
            self.all[id] = body;
        }
        for event in world.events() {
            if let Some(body) = self.all.get_mut(event.agent.number() as usize) {
                body.is_on_link = event.kind == EventKind::EnteredLink
                    || (body.is_on_link && event.kind != EventKind::LeftLink);
            }
        }
    }

    fn depth_in_walls(&self, body: &TrackedAgent, at: DVec3, time: f64) -> f64 {
        let (geometry, radius) = (&self.generated.geometry, body.radius);
        if body.flies {
            radius - geometry.air_clearance(at, time, radius)
        } else {
            let clearance = |point: DVec2| {
                let point = at + (point - body.at.truncate()).extend(0.0);
                geometry.clearance(point, body.group, time, [radius, BAKED_SLACK_RADII * radius])
            };
            radius - body.spine().points(radius / 2.0).map(clearance).fold(f64::INFINITY, f64::min)
        }
    }

    /// The distance to the nearest point with room to spare.
    fn exit_distance(&self, body: &TrackedAgent, time: f64) -> f64 {
        let padded = TrackedAgent { radius: 1.25 * body.radius + 0.05, ..*body };
        let is_free = |&distance: &f64| {
            let directions =
                (0..32).map(|k| plane::direction(f64::from(k) * std::f64::consts::TAU / 32.0));
            directions
                .map(|direction| body.at + (direction * distance).extend(0.0))
                .any(|at| self.depth_in_walls(&padded, at, time) <= 0.0)
        };
        (0..200).map(|k| 0.25 * f64::from(k)).find(is_free).unwrap_or(0.0)
    }
}

/// The overlap as a share of the two radii. A flyer is a ball, and a walker a cylinder.
fn overlap(a: &TrackedAgent, b: &TrackedAgent) -> f64 {
    let apart =
        if a.flies || b.flies { (b.at - a.at).truncate() } else { a.spine().offset_to(&b.spine()) };
    let (offset, touching) = (apart.extend(b.at.z - a.at.z), a.radius + b.radius);
    if offset.truncate().length_squared() >= touching * touching {
        return 0.0;
    }
    let apart = offset.truncate().length();
    let depth = match (a.flies, b.flies) {
        (true, true) => touching - offset.length(),
        (false, false) => (touching - apart).min(MIN_WALKER_HEIGHT_METRES - offset.z.abs()),
        (true, false) => return overlap(b, a),
        (false, true) => {
            let gaps = DVec3::new(apart - a.radius, -offset.z, offset.z - MIN_WALKER_HEIGHT_METRES);
            b.radius - gaps.max(DVec3::ZERO).length()
        }
    };
    depth / touching
}
