//! An order as a flock or a herd carries it out.

use muster_geom::{DVec2, Point};
use serde::{Deserialize, Serialize};

use super::airways::Airways;
use crate::crowd::on_track;
use crate::groups::Groups;
use crate::spec::FollowTarget;
use crate::step::Steering;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) enum Plan {
    #[default]
    Roam,
    /// Runners stand, and flyers circle the point.
    Halt(Point),
    Go {
        stops: Vec<Point>,
        leave: Option<f64>,
    },
    Patrol(Vec<Point>),
    Pursue(FollowTarget, f64),
    Track(Vec<[f64; 3]>),
    Steer(DVec2),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Mission {
    pub plan: Plan,
    /// The index of the stop that is next.
    leg: usize,
    /// Counts the stops that it has passed, and the edits: after each, ways have other lengths.
    pub(super) stage: u32,
    /// Its leader has got stuck in this stage, so each finds its own way.
    pub(super) is_leaderless: bool,
    /// 1 if it circles anticlockwise and -1 if clockwise, once the first has come near.
    pub(super) spin: Option<f64>,
    pub(super) airways: Airways,
}

/// What a mission asks for now.
#[derive(Clone, Copy, Debug)]
pub(super) enum Target {
    Nothing,
    Standstill,
    Velocity(DVec2),
    /// Go on once there.
    Pass(Point),
    /// Stay near it, at this distance or more.
    Stay(Point, f64),
    Exit(Point, f64),
    /// Each goes for its own.
    Prey(FollowTarget),
}

impl Target {
    /// How near to an exit a way has to end, for a body of this radius.
    pub fn reach(self, radius: f64) -> Option<f64> {
        if let Self::Exit(_, exit) = self { Some(exit.max(1.25 * radius)) } else { None }
    }
}

impl Mission {
    pub fn new(plan: Plan) -> Self {
        Self { plan, ..Self::default() }
    }

    /// Whether nothing is left to do, wherever the members are.
    pub fn is_over(&self, time: f64) -> bool {
        match &self.plan {
            Plan::Roam | Plan::Halt(_) => true,
            Plan::Track(keys) => keys.last().is_none_or(|last| time >= last[0]),
            _ => false,
        }
    }

    /// Whether its target stands still, and has to be reached.
    pub fn has_stops(&self) -> bool {
        matches!(self.plan, Plan::Go { .. } | Plan::Patrol(_))
    }

    /// Whether those who are at its target have arrived.
    pub fn is_on_last_leg(&self) -> bool {
        matches!(&self.plan, Plan::Go { stops, .. } if self.leg + 1 == stops.len())
    }

    /// The points that are yet to be reached, in one round at most.
    pub fn stops(&self) -> impl Iterator<Item = Point> {
        let (ahead, again): (&[Point], &[Point]) = match &self.plan {
            Plan::Go { stops, .. } => (&stops[self.leg..], &[]),
            Plan::Patrol(stops) => (&stops[self.leg..], &stops[..self.leg]),
            _ => (&[], &[]),
        };
        ahead.iter().chain(again).copied()
    }

    /// `row` is any of those who carry it out.
    pub(super) fn target(&self, steering: &Steering<'_>, groups: &Groups, row: usize) -> Target {
        let agents = &*steering.agents;
        match &self.plan {
            Plan::Roam => Target::Nothing,
            &Plan::Halt(at) if agents.traits[row].flies() => Target::Stay(at, 0.0),
            Plan::Halt(_) => Target::Standstill,
            Plan::Go { stops, leave } if self.is_on_last_leg() => leave
                .map_or(Target::Stay(stops[self.leg], 0.0), |at| Target::Exit(stops[self.leg], at)),
            Plan::Go { stops, .. } | Plan::Patrol(stops) => Target::Pass(stops[self.leg]),
            &Plan::Pursue(quarry @ FollowTarget::Nearest(_), _) => Target::Prey(quarry),
            &Plan::Pursue(quarry, distance) => {
                quarry.find(steering, groups, row, &mut None).map_or(Target::Nothing, |other| {
                    // A flyer keeps its own height over a walker.
                    let is_alike = agents.traits[row].flies() == agents.traits[other].flies();
                    let z = is_alike.then_some(agents.position[other][2]);
                    Target::Stay(Point::on(agents.point(other), z), distance)
                })
            }
            Plan::Track(keys) => Target::Stay(on_track(keys, steering.time).into(), 0.0),
            &Plan::Steer(velocity) => Target::Velocity(velocity),
        }
    }

    /// Goes on to the next stop.
    pub(super) fn pass(&mut self) {
        if let Plan::Go { stops, .. } | Plan::Patrol(stops) = &self.plan {
            self.leg = (self.leg + 1) % stops.len();
            self.forget_ways();
        }
    }

    pub(super) fn forget_ways(&mut self) {
        self.airways.clear();
        (self.stage, self.is_leaderless) = (self.stage.wrapping_add(1), false);
    }
}
