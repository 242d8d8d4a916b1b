//! Passages that are so tight that a long body has to take them along their middle line.

use muster_geom::moderate::are_moderate;
use muster_geom::{DVec2, Spine, plane};
use muster_nav::Mesh;
use muster_nav::internal::MeshPoint;
use serde::{Deserialize, Serialize};

use super::approach::Approach;
use crate::state::{Agents, Traits};

/// A passage is tight if it is wider than the body by less than this, and by less than the body's spine.
const TIGHT_PLAY_RADII: f64 = 2.5;
/// Two walls face each other if the cosine between their directions is below this.
const MAX_FACING_COSINE: f64 = -0.5;
/// The narrowest place counts as found once the path has run this far beyond it.
const MIN_OVERRUN_RADII: f64 = 2.0;
/// A passage has to narrow by this much for its entry to move on.
const MIN_NARROWING_METRES: f64 = 2e-3;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Gate {
    /// The middle of the first place at which the passage is narrowest.
    pub entry: DVec2,
    /// The unit vector through it.
    pub forward: DVec2,
    /// How far beyond the entry the body has to keep straight on, in metres.
    run: f64,
    /// How much wider than the body the passage is, in metres.
    play: f64,
}

impl Gate {
    /// The first gate on a path from `start`.
    pub fn on(mesh: &Mesh, traits: &Traits, start: MeshPoint, path: &[DVec2]) -> Option<Self> {
        let max_play = (TIGHT_PLAY_RADII * traits.radius).min(2.0 * traits.half_spine());
        let (mut at, mut walls, mut found) = (start, Vec::new(), None::<Self>);
        let corners = std::iter::once(&start.point).chain(path);
        for stretch in corners.zip(path).map(|(&from, &to)| Spine::between(from, to)) {
            for point in stretch.points(traits.radius).skip(1) {
                at = mesh.slide(at, point);
                walls.clear();
                // Only the part beside the point, as parallel walls are equally near all along.
                mesh.walls_near(at, max_play, |ends, nearest| {
                    let [from, to] =
                        ends.map(|end| nearest + plane::cap(end - nearest, traits.radius / 2.0));
                    walls.push(Spine::between(from, to));
                });
                match (
                    Self::between(&walls, stretch.forward).filter(|it| it.play < max_play),
                    &mut found,
                ) {
                    (None, None) => {}
                    (None, Some(gate)) => {
                        return Some(Self { run: gate.run + traits.half_spine(), ..*gate });
                    }
                    (Some(new), Some(gate)) if new.play > gate.play - MIN_NARROWING_METRES => {
                        gate.run = gate.run.max(-gate.ahead_of(point));
                    }
                    (new, _) => found = new,
                }
            }
        }
        found.filter(|gate| gate.run > MIN_OVERRUN_RADII * traits.radius)
    }

    /// The narrowest place between a wall on the left of `onward` and a wall on its right.
    fn between(walls: &[Spine], onward: DVec2) -> Option<Self> {
        // A wall has the mesh on its left, so one on the right hand runs onward.
        let on_the_right = walls.iter().filter(|wall| wall.forward.dot(onward) > 0.0);
        let chords = on_the_right.flat_map(|right| {
            let opposite =
                walls.iter().filter(|left| left.forward.dot(right.forward) < MAX_FACING_COSINE);
            opposite.filter_map(|left| {
                let [on_left, on_right] = left.nearest(right);
                let chord = Spine::between(left.at(on_left), right.at(on_right));
                (right.forward.perp_dot(chord.forward) < 0.0).then_some(chord)
            })
        });
        let chord = chords.min_by(|a, b| a.half_length.total_cmp(&b.half_length))?;
        Some(Self {
            entry: chord.centre,
            forward: chord.forward.perp(),
            run: 0.0,
            play: 2.0 * chord.half_length,
        })
    }

    /// Whether an end of the body is in the gate.
    pub fn holds(&self, agents: &Agents, row: usize) -> bool {
        agents.spine(row).ends().iter().any(|&end| self.ahead_of(end) < 0.0)
            && self.entry.distance(agents.point(row)) < agents.traits[row].length
    }

    /// How far the entry lies ahead of a point; below 0 once the point is past it.
    fn ahead_of(&self, point: DVec2) -> f64 {
        self.forward.dot(self.entry - point)
    }

    /// Whether the two are the same passage, from either side, for a body of this radius.
    pub fn is_same(&self, other: &Self, radius: f64) -> bool {
        let [own, theirs] = [self, other].map(|it| Spine::between(it.entry, it.approach().end));
        own.offset_to(&theirs).length() < radius
    }

    pub fn approach(&self) -> Approach {
        let Self { entry, forward, run, play } = *self;
        Approach { end: entry + forward * run, forward, run: Some(run), gap: play / 2.0 }
    }

    pub fn is_sound(&self) -> bool {
        are_moderate(&[&self.entry, &self.forward, &self.run, &self.play])
    }
}
