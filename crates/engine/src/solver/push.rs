//! Pushes: the game moves bodies between two steps, and walls and other bodies stop or deflect them.

use muster_geom::{DVec2, DVec3};

use super::hulls::{Gap, SKIN_RADII};
use crate::state::{Agents, State};

/// A push is carried out in parts of this length, so that it jumps nothing.
const PART_RADII: f64 = 0.5;
/// A part counts as free if it is held back by less than this, in metres.
const TOLERANCE_METRES: f64 = 1e-9;

pub(crate) struct Push {
    pub row: usize,
    /// What is left of the push, in metres.
    pub left: DVec3,
    /// The rows of the agents that the body could meet.
    pub others: Vec<usize>,
}

/// Carries out pushes that are sorted by row, all at once: a body waits for one in its way that is
/// still being pushed, as in an explosion.
pub(crate) fn carry_out(state: &mut State, pushes: &mut [Push]) {
    let (mut under_way, mut may_wait) = (Vec::from_iter(0..pushes.len()), true);
    while !under_way.is_empty() {
        let mut has_gone_on = false;
        for &index in &under_way {
            let Push { row, left, ref others } = pushes[index];
            let part = left.clamp_length_max(PART_RADII * state.agents.traits[row].radius);
            let is_pushed = |other: usize| {
                let found = pushes.binary_search_by_key(&other, |push| push.row);
                found.is_ok_and(|found| pushes[found].left != DVec3::ZERO)
            };
            let gaps = gaps_to_bodies(&state.agents, row, others, part.length());
            let is_in_the_way = |&(other, towards, gap): &(usize, DVec3, f64)| {
                part.dot(towards) > gap + TOLERANCE_METRES && is_pushed(other)
            };
            if !(may_wait && gaps.iter().any(is_in_the_way)) {
                let limits = gaps.into_iter().map(|(_, towards, gap)| (towards, gap)).collect();
                advance(state, row, part, limits);
                (pushes[index].left, has_gone_on) = (left - part, true);
            }
        }
        under_way.retain(|&index| pushes[index].left != DVec3::ZERO);
        may_wait = has_gone_on;
    }
}

/// The bodies within `reach`, each with its row, the direction towards it and the gap.
fn gaps_to_bodies(
    agents: &Agents,
    row: usize,
    others: &[usize],
    reach: f64,
) -> Vec<(usize, DVec3, f64)> {
    let own = &agents.traits[row];
    let gap_to = |&other: &usize| {
        let theirs = &agents.traits[other];
        let (offset, radius_sum) = if own.flies() {
            let (centre, radius) = agents.ball(other);
            (centre - agents.xyz(row), own.radius + radius)
        } else {
            let offset = agents.xyz(other) - agents.xyz(row);
            let is_near = offset.truncate().length() < own.length.midpoint(theirs.length) + reach;
            if !(is_near
                && agents.has_body_on_ground(other)
                && offset.z < own.height
                && -offset.z < theirs.height)
            {
                return None;
            }
            (
                agents.spine(row).offset_to(&agents.spine(other)).extend(0.0),
                own.radius + theirs.radius,
            )
        };
        let gap = (offset.length() - radius_sum).max(0.0);
        (gap < reach).then_some((other, offset.try_normalize()?, gap))
    };
    others.iter().filter(|&&other| other != row).filter_map(gap_to).collect()
}

/// Moves a body as far as it can go. Each limit is a direction, and how far the body may go in it.
fn advance(
    State { agents, terrain, .. }: &mut State,
    row: usize,
    part: DVec3,
    mut limits: Vec<(DVec3, f64)>,
) {
    let traits = agents.traits[row];
    if traits.flies() {
        let nearest = terrain.updated_air().gap(agents.xyz(row), traits.radius + part.length());
        limits.push((-nearest.normal, (nearest.distance - traits.radius).max(0.0)));
        agents.position[row] = (agents.xyz(row) + limited(part, &limits)).into();
    } else if let Some(at) = agents.mesh_point(row) {
        let (mesh, spine) = (terrain.current(traits.mesh), agents.spine(row));
        if traits.is_long() {
            mesh.walls_near(at, spine.half_length + part.length(), |wall, _| {
                let gap = Gap::of(&spine, wall);
                let spare = (gap.distance - SKIN_RADII * traits.radius).max(0.0);
                limits.push((-gap.normal.extend(0.0), spare));
            });
        }
        let target: DVec2 = at.point + limited(part, &limits).truncate();
        let end = agents.location[row].enter(mesh, mesh.slide(at, target));
        agents.position[row] = end.point.extend(mesh.height(end)).into();
    }
}

/// Slides along each limit, and is cut short where one limit has deflected it into another.
fn limited(mut part: DVec3, limits: &[(DVec3, f64)]) -> DVec3 {
    for &(towards, gap) in limits {
        part -= towards * (part.dot(towards) - gap).max(0.0);
    }
    for &(towards, gap) in limits {
        if part.dot(towards) > gap + TOLERANCE_METRES {
            part *= gap / part.dot(towards);
        }
    }
    part
}
