//! Parties keep together. Each member follows its own path, at a pace and in a lane that put it beside
//! its mates. A party that wanders takes its first member's goals, and talks while it pauses.

use muster_avoid::Course;
use muster_geom::{DVec2, Vec2, plane};

use super::commands::Command;
use super::steering::Steering;
use super::task::Task;
use crate::state::{Acting, Compliance, DesiredMotion};
use crate::types::Action;

/// The distance between the centres of two who walk side by side.
const ABREAST_RADII: f64 = 2.5;
/// A larger party walks in a knot this many wide.
const MAX_ABREAST: usize = 4;
/// The rate at which a member closes on its place in the party.
const CLOSING_PER_SECOND: f64 = 1.2;
/// To get there, it goes between these shares of the party's pace, and this share sideways.
const PACE_SHARES: [f64; 2] = [0.02, 1.3];
const MAX_SIDESTEP_SHARE: f64 = 0.45;
/// Members whose directions agree by less than this mean cosine are parted by walls or by their goals.
const MIN_AGREEMENT: f64 = 0.6;
/// Within this distance of a wall, of a stranger in its way or of its path's end, a member keeps more and more to its own line.
const ROOM_RADII: f64 = 3.0;
/// A member that is held up this long has no room to walk abreast.
const MAX_HELD_UP_BODY_TIMES: f64 = 3.0;
/// Those who talk stand this far apart, and start within twice that.
const TALKING_RADII: f64 = 3.3;
/// One who is nearer than this share of that to the ring's centre steps out.
const MIN_RING_SHARE: f64 = 0.4;
/// They stand still rather than shuffle at less than this share of their speed.
const MIN_SHUFFLE_SHARE: f64 = 0.12;

/// Call this once all agents have their courses.
pub(super) fn keep_together(steering: &mut Steering<'_>) {
    let (agents, mut mates) = (steering.agents, Vec::new());
    for group in steering.groups.all.iter().filter(|group| group.settings.party.is_some()) {
        let mut rest = &group.members[..];
        while let Some(party) = rest.first().and_then(|&row| steering.party_of(row)) {
            rest = &rest[party.len().clamp(1, rest.len())..];
            let is_free = |&&row: &&usize| {
                matches!(steering.task(row), Task::Go(_) | Task::Wander(_) | Task::Patrol(_))
                    && agents.acting(row).is_none_or(|acting| !acting.is_rooted)
            };
            mates.clear();
            mates.extend(party.iter().filter(is_free));
            let Some(&first) = mates.first() else { continue };
            mates.retain(|&row| agents.have_one_order(first, row));
            let pauses = steering.wander_together(&mates) && mates.len() > 1;
            mates.iter().for_each(|&row| talk(steering, &mates, row, pauses));
            mates.retain(|&row| steering.course(row).direction != Vec2::ZERO);
            if mates.len() > 1 && !pauses {
                walk_abreast(steering, &mut mates);
            }
        }
    }
}

fn walk_abreast(steering: &mut Steering<'_>, mates: &mut [usize]) {
    let (agents, centre) = (steering.agents, steering.agents.mean_point(mates));
    let directions = mates.iter().map(|&row| steering.course(row).direction.as_dvec2());
    let (ahead, agreement) = plane::mean(directions).normalize_and_length();
    if agreement < MIN_AGREEMENT {
        return;
    }
    let pace =
        mates.iter().map(|&row| f64::from(steering.course(row).speed)).fold(f64::MAX, f64::min);
    let gap =
        ABREAST_RADII * mates.iter().map(|&row| agents.traits(row).radius).fold(0.0, f64::max);
    let left_of = |row: usize| ahead.perp_dot(agents.point(row) - centre);
    mates.sort_by(|&a, &b| left_of(a).total_cmp(&left_of(b)));
    let files = mates.len().min(MAX_ABREAST);
    let depth = gap * (mates.len().div_ceil(files) - 1) as f64;
    for (rank, &row) in mates.iter().enumerate() {
        let (course, traits) = (steering.course(row), agents.traits(row));
        let room = room_for(steering, (mates, row), ahead * pace);
        let lane = gap * (files - 1) as f64 * (rank as f64 / (mates.len() - 1) as f64 - 0.5);
        let aside = ((lane - left_of(row)) * CLOSING_PER_SECOND)
            .clamp(-MAX_SIDESTEP_SHARE * pace, MAX_SIDESTEP_SHARE * pace);
        // Without room, one goes behind the other.
        let (lead, slack) =
            (ahead.dot(agents.point(row) - centre), depth / 2.0 + gap * (1.0 - room));
        let speed = (pace - (lead - lead.clamp(-slack, slack)) * CLOSING_PER_SECOND)
            .clamp(PACE_SHARES[0] * pace, PACE_SHARES[1] * pace)
            .min(traits.approach_speed(course.distance.into()).max(course.speed.into()));
        let velocity = course.direction.as_dvec2().lerp(ahead, room / 2.0) * speed
            + ahead.perp() * aside * room;
        let (direction, speed) = velocity.normalize_and_length();
        let speed = speed.min(traits.max_speed) as f32;
        steering.set_course(row, Course { direction: direction.as_vec2(), speed, ..course });
    }
}

/// From 0 to 1: how free a member is to keep its place in a party that walks at this velocity. A rank that
/// never parted would sweep others along before it.
fn room_for(steering: &Steering<'_>, (mates, row): (&[usize], usize), velocity: DVec2) -> f64 {
    let (agents, radius) = (steering.agents, steering.agents.traits(row).radius);
    if agents.is_held_up_for(row, MAX_HELD_UP_BODY_TIMES) {
        return 0.0;
    }
    let gap_to = |other: usize| {
        let offset = agents.point(other) - agents.point(row);
        let is_met = (velocity / 2.0 - agents.velocity_xy(other)).dot(velocity) > 0.0
            && offset.dot(velocity) > 0.0;
        (is_met && !mates.contains(&other))
            .then(|| offset.length() - 2.0 * radius - agents.traits(other).radius)
    };
    let wall = steering.walls(row).first().map_or(f32::MAX, |wall| wall.distance);
    let gap = steering
        .neighbours(row)
        .filter_map(gap_to)
        .fold(wall.min(steering.course(row).distance).into(), f64::min);
    plane::ease(gap / (ROOM_RADII * radius))
}

/// In a pause, the member steps into a ring with its mates and talks.
fn talk(steering: &mut Steering<'_>, mates: &[usize], row: usize, pauses: bool) {
    let (agents, traits) = (steering.agents, steering.agents.traits(row));
    let (talks, distance) = (agents.action(row) == Action::TALK, TALKING_RADII * traits.radius);
    let mut should_talk = false;
    if pauses {
        let offsets = mates.iter().map(|&other| agents.point(other) - agents.point(row));
        let pulls = offsets.map(|offset| offset - offset.normalize_or_zero() * distance);
        let to_centre = agents.mean_point(mates) - agents.point(row);
        // Three in a row are in balance, so the one in the middle has to step out.
        let is_in_the_middle = mates.len() > 2 && to_centre.length() < MIN_RING_SHARE * distance;
        let across = (agents.point(mates[0]) - agents.point(mates[mates.len() - 1])).perp();
        let outward = across.normalize_or_zero() * -across.dot(to_centre).signum() * distance / 2.0;
        let pull = pulls.sum::<DVec2>() + if is_in_the_middle { outward } else { DVec2::ZERO };
        let velocity = plane::cap(pull * CLOSING_PER_SECOND, traits.speed);
        let stands = velocity.length() < MIN_SHUFFLE_SHARE * traits.speed;
        let motion = DesiredMotion::at(if stands { DVec2::ZERO } else { velocity });
        steering.drop_course(row);
        steering.desire(row, motion.facing(Some(plane::angle_of(to_centre).to_degrees())));
        if stands {
            steering.desired[row].compliance = Compliance::Rooted;
        }
        should_talk = talks || to_centre.length() < distance * mates.len().max(3) as f64 / 3.0;
    }
    if should_talk != talks {
        let acting = should_talk.then(|| Acting::looped(Action::TALK, steering.time));
        steering.commands.push(Command::Act(row, acting));
    }
}
