//! Shepherds, after Strömbom and others (2014): they fetch the farthest strays, and otherwise drive
//! the herd from behind, along its way to the pen.

use muster_geom::{DVec2, plane};
use serde::{Deserialize, Serialize};

use super::Scratch;
use super::drove::Drove;
use super::heart::Heart;
use super::lean::{Lean, STRAYING, State};
use crate::step::{Steering, Wish};
use crate::task::Task;
use crate::{AgentId, EventKind, GroupId};

/// What one shepherd keeps.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Shepherd {
    pub herd: GroupId,
    pub is_done: bool,
    pub is_blocked: bool,
    /// The one that it is fetching.
    stray: Option<AgentId>,
}

impl Shepherd {
    pub fn of(herd: GroupId) -> Self {
        Self { herd, is_done: false, is_blocked: false, stray: None }
    }
}

/// Steers the shepherds, from whom the animals run within `fear` metres.
pub(super) fn direct(
    State { is_done, is_blocked }: State,
    heart: Heart,
    fear: f64,
    steering: &mut Steering<'_>,
    scratch: &mut Scratch,
) {
    let Scratch { rows, shepherds, leans, drivers, animals, .. } = scratch;
    drivers.clear();
    for &row in shepherds.iter() {
        let Task::Drive(mut own) = std::mem::take(&mut steering.agents.task[row]) else { continue };
        if is_blocked != std::mem::replace(&mut own.is_blocked, is_blocked) && is_blocked {
            steering.report(row, EventKind::Blocked);
        }
        if is_done != std::mem::replace(&mut own.is_done, is_done) && is_done && !is_blocked {
            steering.report(row, EventKind::Arrived);
        }
        let stray = choose_stray(&mut own, row, shepherds, rows, leans, steering);
        steering.agents.task[row] = Task::Drive(own);
        if is_done {
            let facing =
                plane::angle_of(heart.point.xy() - steering.agents.point(row)).to_degrees();
            steering.wishes[row] =
                Wish { facing: Some(facing).into(), is_idle: true, ..Wish::default() };
        } else if let Some(member) = stray {
            Drove::of(steering, &[(rows[member], leans[member].way)])
                .push(steering, row, fear, 0.0);
        } else {
            drivers.push(row);
        }
    }
    if !drivers.is_empty() {
        animals.clear();
        animals.extend(to_be_driven(rows, leans, heart, steering));
        Drove::of(steering, animals).drive(steering, drivers, fear);
    }
}

/// The row and the way of each animal that is left to those who fetch no stray.
fn to_be_driven(
    rows: &[usize],
    leans: &[Lean],
    heart: Heart,
    steering: &Steering<'_>,
) -> impl Iterator<Item = (usize, DVec2)> {
    let wanted = rows.iter().copied().zip(leans).filter(|(_, lean)| lean.is_wanted);
    let has_body = wanted.clone().any(|(_, lean)| lean.apart == 0.0);
    let body = wanted.filter(move |(_, lean)| !has_body || lean.apart == 0.0);
    // Once most are in, the rest may be strung out round the fence, and only their tail needs driving.
    let last = body.clone().max_by(|a, b| a.1.left.total_cmp(&b.1.left));
    let tail = last.filter(|(_, lean)| lean.is_heart_in).map(|(row, _)| steering.agents.point(row));
    let is_at_tail = move |&(row, _): &(usize, &Lean)| {
        tail.is_none_or(|tail| tail.distance(steering.agents.point(row)) < 0.5 * heart.radius)
    };
    body.filter(is_at_tail).map(|(row, lean)| (row, lean.way))
}

/// The index of the stray that a shepherd fetches: the one that it has, or the worst that no other has.
fn choose_stray(
    own: &mut Shepherd,
    row: usize,
    shepherds: &[usize],
    rows: &[usize],
    leans: &[Lean],
    steering: &Steering<'_>,
) -> Option<usize> {
    let agents = &*steering.agents;
    let strays =
        |member: usize, beyond: f64| leans[member].is_wanted && leans[member].apart > beyond;
    let held = own.stray.and_then(|id| rows.binary_search(&agents.row_of(id).ok()?).ok());
    let mut chosen = held.filter(|&member| strays(member, STRAYING[1]));
    if chosen.is_none() && steering.is_turn_of(row) {
        let fetched: Vec<DVec2> = shepherds
            .iter()
            .filter_map(|&other| match &agents.task[other] {
                Task::Drive(theirs) => Some(agents.point(agents.row_of(theirs.stray?).ok()?)),
                _ => None,
            })
            .collect();
        let worth = |member: usize| {
            let point = agents.point(rows[member]);
            let others =
                fetched.iter().map(|other| other.distance(point)).fold(f64::INFINITY, f64::min);
            let radii = |metres: f64| metres / (40.0 * agents.traits[rows[member]].radius);
            leans[member].apart + radii(others).min(2.0)
                - 0.5 * radii(point.distance(agents.point(row)))
        };
        let is_free = |&member: &usize| {
            strays(member, STRAYING[0]) && !fetched.contains(&agents.point(rows[member]))
        };
        chosen = (0..rows.len()).filter(is_free).max_by(|&a, &b| worth(a).total_cmp(&worth(b)));
    }
    own.stray = chosen.map(|member| agents.id[rows[member]]);
    chosen
}
