//! The stage in which each agent finds the others and the walls near it.

use muster_avoid::parallel::{self, CHUNK_ROWS};
use muster_avoid::{Collider, Mover, MoverParams, izip};
use muster_geom::{Bounds, DVec2};

use super::walls::Sightings;
use super::{Crossing, Scratch};
use crate::World;
use crate::agents::{Agents, Footing};

/// An agent minds those whom it could reach in this many seconds at its pace.
const SIGHT_SECONDS: f32 = 2.4;

pub(super) fn find(world: &mut World, dt: f64) {
    let has_new_lists = keep_lists(world, dt as f32);
    let World { agents, scratch, terrain, .. } = world;
    let Scratch { avoidance, movers, walls, strays, underway, .. } = scratch;
    let mut footings = std::mem::take(&mut agents.footing);
    movers.resize(agents.len(), Mover::default());
    let parts = izip!(
        movers.chunks_mut(CHUNK_ROWS),
        footings.chunks_mut(CHUNK_ROWS),
        walls.start(agents.len())
    );
    let parts = parallel::map(parts, |part, (movers, footings, walls)| {
        let (mut sightings, mut strays) = (Sightings::default(), Vec::new());
        if !(has_new_lists || underway[part]) {
            return strays;
        }
        for (row, mover, footing) in izip!(part * CHUNK_ROWS.., movers, footings) {
            if has_new_lists {
                footing.is_asleep = avoidance.is_asleep(row);
            } else if !footing.is_underway() {
                continue;
            }
            *mover = mover_of(agents, row);
            let could_move = || !footing.is_resting || avoidance.neighbours(row).next().is_some();
            match footing.hold {
                Some(hold) if footing.room <= 0.0 && could_move() => {
                    let (traits, place) = (&agents.traits[row], hold.at(agents.point(row)));
                    footing.room = sightings.look(
                        terrain.current(traits.mesh),
                        place,
                        traits,
                        footing.room < 0.0,
                    ) as f32;
                    if footing.room < 0.0 {
                        walls.add(row, sightings.shields(place.point));
                    }
                }
                None if footing.is_underway() && !footing.is_on_link => strays.push(row),
                _ => {}
            }
        }
        strays
    });
    if has_new_lists {
        *underway =
            footings.chunks(CHUNK_ROWS).map(|part| part.iter().any(Footing::is_underway)).collect();
    }
    (agents.footing, *strays) = (footings, parts.concat());
}

/// Finds the lists of neighbours anew where the old ones no longer do, and tells whether it did.
fn keep_lists(world: &mut World, dt: f32) -> bool {
    let World { agents, scratch, crossings, .. } = world;
    let (mut anchors, avoidance) = (std::mem::take(&mut agents.anchors), &mut scratch.avoidance);
    let is_recalled = !std::mem::replace(&mut scratch.has_lists, true);
    if is_recalled {
        avoidance.restore_lists(&anchors);
    }
    let hold = avoidance.lists_are_valid(&mut anchors, agents.len(), dt, |row| {
        let footing = &agents.footing[row];
        (!(footing.flies || (footing.is_asleep && footing.is_resting)))
            .then(|| (body_of(agents, crossings, row), agents.traits[row].max_speed as f32))
    });
    if !hold {
        // The lanes work in f32, which is finest near its origin.
        let points = agents.position.iter().map(|position| DVec2::from_slice(position));
        agents.origin = Bounds::of(points).centre().round();
        avoidance.rebuild_lists(&mut anchors, agents.len(), |row| body_of(agents, crossings, row));
    }
    agents.anchors = anchors;
    is_recalled || !hold
}

#[inline(always)]
fn body_of(agents: &Agents, crossings: &[Crossing], row: usize) -> Collider {
    let (traits, footing) = (&agents.traits[row], &agents.footing[row]);
    let crossing = || crossings.iter().find(|crossing| crossing.agent == agents.id[row]);
    let [low, high] = (footing.is_on_link.then(crossing).flatten())
        .map_or([agents.position[row][2]; 2], Crossing::span);
    let MoverParams { radius, cruise_speed: pace, max_speed, .. } = traits.build();
    let longer = |a: f32, b: f32| if a > b { a } else { b };
    Collider {
        position: (agents.point(row) - agents.origin).as_vec2(),
        radius: if footing.flies { 0.0 } else { radius },
        sight: longer(longer(SIGHT_SECONDS * pace, max_speed / 2.0), 4.0 * radius),
        span: [low as f32, (high + traits.height) as f32],
        is_resting: footing.is_resting,
    }
}

#[inline]
fn mover_of(agents: &Agents, row: usize) -> Mover {
    let position = (agents.point(row) - agents.origin).as_vec2();
    Mover::new(position, agents.motion(row).as_vec2(), agents.traits[row].build())
}
