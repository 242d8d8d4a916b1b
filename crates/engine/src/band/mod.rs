//! Flocks and herds: groups whose members mind their neighbours, and which take orders as a whole.

mod airways;
pub(crate) mod drive;
mod drove;
pub(crate) mod flock;
mod heart;
pub(crate) mod herd;
mod lean;
mod mission;
mod pen;
mod progress;
mod threats;

use muster_avoid::ParticleGrid;
use muster_geom::{DVec2, DVec3, Point};
use serde::{Deserialize, Serialize};

use self::airways::Airways;
use self::heart::Heart;
use self::lean::Lean;
pub(crate) use self::mission::{Mission, Plan};
pub(crate) use self::pen::Pen;
pub(crate) use self::progress::Progress;
use self::threats::Threats;
use crate::agents::Agents;
use crate::groups::{GroupState, Groups};
use crate::step::Steering;
use crate::task::Task;
use crate::{AgentId, Kind};

/// What a flock or a herd keeps as a whole.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Band {
    pub mission: Mission,
    pub leader: Option<AgentId>,
    /// The ways by which a flock's members find their leader.
    trail: Airways,
    /// Where its [`Heart`] was last.
    heart: Option<Point>,
    /// Where its shepherds are to bring it.
    pub pen: Option<Pen>,
}

/// What one band's steering works with. Nothing in it outlives that but its memory.
#[derive(Clone, Debug, Default)]
pub(crate) struct Scratch {
    /// The rows of the members that the band steers, and of its shepherds.
    rows: Vec<usize>,
    shepherds: Vec<usize>,
    /// While it is driven, one for each of `rows`.
    leans: Vec<Lean>,
    /// The shepherds who fetch no stray, and the row and way of each animal that they drive.
    drivers: Vec<usize>,
    animals: Vec<(usize, DVec2)>,
    fellows: ParticleGrid,
    threats: Threats,
}

impl Band {
    /// The task of a member who joins, or is called back.
    pub fn task(&self, kind: Kind, time: f64) -> Task {
        let is_done = self.mission.is_over(time);
        match kind {
            Kind::Flock => Task::Flock(flock::Boid::new(is_done, None)),
            _ => Task::Herd(herd::Beast::new(is_done)),
        }
    }

    /// After an edit, the ways through the air may be cut.
    pub fn notice_edits(&mut self) {
        self.mission.forget_ways();
        self.trail.clear();
        self.pen.iter_mut().for_each(Pen::forget_way);
        self.heart = None;
    }
}

pub(crate) fn steer(groups: &mut Groups, steering: &mut Steering<'_>, scratch: &mut Scratch) {
    for index in 0..groups.all.len() {
        let Some(mut band) = groups.all[index].band.take() else { continue };
        let group = &groups.all[index];
        call_the_roll(&mut band, group, steering, scratch);
        if !scratch.rows.is_empty() {
            scratch.threats.gather(group, groups, steering.agents, &scratch.shepherds);
            let has_heart = group.kind == Kind::Herd || band.pen.is_some();
            let heart =
                has_heart.then(|| Heart::of(group, &scratch.rows, steering, &mut band.heart));
            scratch.leans.clear();
            if let Some((pen, heart)) = band.pen.as_mut().zip(heart) {
                let state = lean::find(pen, heart, steering, scratch);
                drive::direct(state, heart, group.settings.fear_or_default(), steering, scratch);
            }
            let stage = band.mission.stage;
            match heart.filter(|_| group.kind == Kind::Herd) {
                Some(heart) => herd::steer(&mut band, group, groups, heart, steering, scratch),
                None => flock::steer(&mut band, group, groups, steering, scratch),
            }
            if !group.traits.flies() {
                progress::finish(&scratch.rows, band.mission.stage != stage, steering);
            }
        }
        groups.all[index].band = Some(band);
    }
}

/// The mean of their positions; the origin if there are none.
pub(crate) fn centre_of(agents: &Agents, rows: &[usize]) -> DVec3 {
    rows.iter().map(|&row| agents.xyz(row)).sum::<DVec3>() / rows.len().max(1) as f64
}

fn call_the_roll(
    band: &mut Band,
    group: &GroupState,
    steering: &Steering<'_>,
    scratch: &mut Scratch,
) {
    let tasks = &steering.agents.task;
    let is_in_band = |&&row: &&usize| matches!(tasks[row], Task::Flock(_) | Task::Herd(_));
    scratch.rows.clear();
    scratch.rows.extend(group.members.iter().filter(is_in_band));
    scratch.shepherds.clear();
    if band.pen.is_some() {
        let drives = |&row: &usize| matches!(&tasks[row], Task::Drive(own) if own.herd == group.id);
        scratch.shepherds.extend((0..tasks.len()).filter(drives));
        band.pen.take_if(|_| scratch.shepherds.is_empty());
    }
}
