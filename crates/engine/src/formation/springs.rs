//! The edges of the members' Delaunay triangulation, as springs.
//!
//! A spring holds the offset between two slots, not just their distance. Springs on length alone
//! let a block fold, or hang it on an obstacle. It pulls the end that is nearer to its slot:
//! pulling the other would hold a member against whatever it is stepping round.

use muster_geom::{DVec2, plane, voronoi};

/// Only members whose slots are within this many spacings are tied.
const LONGEST: f64 = 1.8;
/// A spring that is strained by this many spacings starts to slip, and by this many has let go.
const SLIPS: f64 = 0.5;
const LETS_GO: f64 = 1.2;
/// The rate, per second, towards which a spring's pull rises with its stiffness. Members cannot
/// speed up at will, and any more would set the ranks swinging.
const STIFFEST: f64 = 2.5;

#[derive(Clone, Debug, Default)]
pub(super) struct Springs {
    /// Pairs of members.
    ties: Vec<[u32; 2]>,
    /// By member, the velocity that its springs ask of it.
    pub pulls: Vec<DVec2>,
    /// Whether they were tied with everyone near its slot, so that they can stay as they are.
    pub are_orderly: bool,
}

impl Springs {
    pub fn tie(&mut self, points: &[DVec2], slots: &[DVec2], spacing: f64, are_orderly: bool) {
        self.ties = voronoi::delaunay_edges(points.iter().copied());
        self.ties
            .retain(|&[a, b]| slots[a as usize].distance(slots[b as usize]) < LONGEST * spacing);
        self.are_orderly = are_orderly;
    }

    /// `errors` are the members' offsets from their slots.
    pub fn pull(&mut self, errors: &[DVec2], spacing: f64, stiffness: f64) {
        let stiffness = STIFFEST * stiffness / (1.0 + stiffness);
        self.pulls.clear();
        self.pulls.resize(errors.len(), DVec2::ZERO);
        for [a, b] in self.ties.iter().map(|tie| tie.map(|member| member as usize)) {
            let strain = errors[b] - errors[a];
            let pull = strain * (stiffness * grip(strain, spacing));
            let [first, second] = [a, b].map(|end| errors[end].length_squared());
            let share = second / (first + second + 1e-12);
            self.pulls[a] += pull * share * share;
            self.pulls[b] -= pull * (1.0 - share) * (1.0 - share);
        }
    }

    /// The springs that have not let go.
    pub fn holding(&self, errors: &[DVec2], spacing: f64) -> impl Iterator<Item = [usize; 2]> {
        let ties = self.ties.iter().map(|tie| tie.map(|member| member as usize));
        ties.filter(move |&[a, b]| grip(errors[b] - errors[a], spacing) > 0.0)
    }
}

/// From 1 for a spring that fits, to 0 for one that has let go.
fn grip(strain: DVec2, spacing: f64) -> f64 {
    let (slips, lets_go) = (SLIPS * spacing, LETS_GO * spacing);
    if strain.length_squared() < slips * slips {
        return 1.0;
    }
    1.0 - plane::ease((strain.length() - slips) / (lets_go - slips))
}
