//! An order as a flock or a herd carries it out.

use muster_geom::moderate::are_moderate;
use muster_geom::{Area, DVec2, DVec3, Point};
use serde::{Deserialize, Serialize};

use super::{follow, move_order, track};
use crate::path::AirPaths;
use crate::spec::{FollowTarget, Go, Verb};
use crate::state::{Context, OrderProgress};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
enum Objective {
    #[default]
    Roam,
    /// Runners stand, and flyers circle the point.
    Halt(Point),
    Go {
        stops: Vec<Point>,
        leave: Option<f64>,
    },
    /// `offset` is how far the stops lie from the order's points.
    Patrol {
        stops: Vec<Point>,
        offset: DVec2,
    },
    Follow(FollowTarget, f64),
    Track(Vec<[f64; 3]>),
    Steer(DVec2),
    /// Flyers circle the point until they find a spot in the area.
    Land(Area, Point),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Mission {
    objective: Objective,
    /// The index of the next stop.
    leg: usize,
    /// Counts the stops passed and the edits of the ground. After each, paths have other lengths.
    pub(super) stage: u32,
    /// The flock's leader has got stuck in this stage, so each member finds its own path.
    pub is_leaderless: bool,
    /// 1 if a flock circles its target anticlockwise and -1 if clockwise, once a member has come near.
    pub spin: Option<f64>,
    pub air_paths: AirPaths,
}

/// What a mission asks for now.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Target {
    Nothing,
    Standstill,
    Velocity(DVec2),
    /// Go to the point, and then on to the next stop.
    Pass(Point),
    /// Stay near the point, at this distance or more.
    Stay(Point, f64),
    /// Leave the world within this distance of the point.
    Exit(Point, f64),
    /// Each member chases its own prey.
    Prey(FollowTarget),
}

impl Target {
    /// How near to an exit the path of a body with this radius has to end.
    pub fn reach(self, radius: f64) -> Option<f64> {
        let Self::Exit(_, exit) = self else { return None };
        Some(move_order::reach(radius, Some(exit)))
    }
}

impl Mission {
    /// The mission of a swarm with this centre; none if a swarm cannot carry the verb out as one body.
    pub(super) fn of(verb: &Verb, centre: DVec3) -> Option<Self> {
        let objective = match verb {
            Verb::Go(Go { to: Some(to), via, leave, .. }) => {
                Objective::Go { stops: via.iter().chain([to]).copied().collect(), leave: *leave }
            }
            Verb::Patrol(patrol) => Objective::Patrol {
                stops: patrol.points_for(centre.truncate()),
                offset: patrol.shift_for(centre.truncate()),
            },
            Verb::Halt(_) => Objective::Halt(Point::from(centre.to_array())),
            Verb::Track(keys) => Objective::Track(keys.clone()),
            &Verb::Steer(velocity) => Objective::Steer(velocity.into()),
            &Verb::Follow(target, distance) => Objective::Follow(target, distance),
            Verb::Land(area) => Objective::Land(area.clone(), area.bounds().centre().into()),
            _ => return None,
        };
        Some(Self { objective, ..Self::default() })
    }

    /// Whether nothing is left to do, wherever the members are.
    pub fn is_over(&self, time: f64) -> bool {
        match &self.objective {
            Objective::Roam | Objective::Halt(_) => true,
            Objective::Track(keys) => track::has_ended(keys, time),
            _ => false,
        }
    }

    /// Whether the target stands still, and has to be reached.
    pub(super) fn has_stops(&self) -> bool {
        matches!(self.objective, Objective::Go { .. } | Objective::Patrol { .. })
    }

    /// Whether members that are at the target have arrived.
    pub fn is_on_last_leg(&self) -> bool {
        matches!(&self.objective, Objective::Go { stops, .. } if self.leg + 1 == stops.len())
    }

    /// The points that are yet to be reached, in one round at most.
    pub(super) fn stops(&self) -> impl Iterator<Item = Point> {
        let (ahead, again): (&[Point], &[Point]) = match &self.objective {
            Objective::Go { stops, .. } => (&stops[self.leg..], &[]),
            Objective::Patrol { stops, .. } => (&stops[self.leg..], &stops[..self.leg]),
            _ => (&[], &[]),
        };
        ahead.iter().chain(again).copied()
    }

    /// `row` is that of any agent on the mission.
    pub fn target(&self, context: &Context<'_>, row: usize) -> Target {
        let agents = context.agents;
        match &self.objective {
            Objective::Roam => Target::Nothing,
            &Objective::Halt(at) if agents.traits(row).flies() => Target::Stay(at, 0.0),
            Objective::Halt(_) => Target::Standstill,
            Objective::Go { stops, leave } if self.is_on_last_leg() => {
                let goal = stops[self.leg];
                leave.map_or(Target::Stay(goal, 0.0), |exit| Target::Exit(goal, exit))
            }
            Objective::Go { stops, .. } | Objective::Patrol { stops, .. } => {
                Target::Pass(stops[self.leg])
            }
            &Objective::Follow(target @ FollowTarget::Nearest(_), _) => Target::Prey(target),
            &Objective::Follow(target, distance) => {
                let followed = follow::find_leader(context, target);
                followed.map_or(Target::Nothing, |other| {
                    // A flyer keeps its own height over a walker.
                    let is_alike = agents.traits(row).flies() == agents.traits(other).flies();
                    let z = is_alike.then_some(agents.xyz(other).z);
                    Target::Stay(Point::on(agents.point(other), z), distance)
                })
            }
            Objective::Track(keys) => Target::Stay(track::point_at(keys, context.time).into(), 0.0),
            &Objective::Steer(velocity) => Target::Velocity(velocity),
            &Objective::Land(_, over) => Target::Stay(over, 0.0),
        }
    }

    /// Who is followed or chased, and at what distance.
    pub(super) fn followed(&self) -> Option<(FollowTarget, f64)> {
        if let Objective::Follow(target, distance) = self.objective {
            Some((target, distance))
        } else {
            None
        }
    }

    /// The area in which flyers are to land.
    #[inline]
    pub fn landing_area(&self) -> Option<&Area> {
        if let Objective::Land(area, _) = &self.objective { Some(area) } else { None }
    }

    /// Sets the point that flyers circle while they wait to land.
    pub fn circle_over(&mut self, point: Point) {
        if let Objective::Land(_, over) = &mut self.objective {
            *over = point;
        }
    }

    /// Flyers that halt where they sat circle at their own altitudes.
    pub fn take_off(&mut self) {
        if let Objective::Halt(at) = &mut self.objective {
            *at = at.xy().into();
        }
    }

    /// Goes on to the next stop.
    pub fn pass_stop(&mut self) {
        if let Objective::Go { stops, .. } | Objective::Patrol { stops, .. } = &self.objective {
            self.leg = (self.leg + 1) % stops.len();
            self.clear_paths();
        }
    }

    pub(super) fn clear_paths(&mut self) {
        self.air_paths.clear();
        (self.stage, self.is_leaderless) = (self.stage.wrapping_add(1), false);
    }

    pub(super) fn progress(&self) -> OrderProgress {
        let start = OrderProgress { leg: self.leg, ..OrderProgress::default() };
        match &self.objective {
            &Objective::Halt(at) => OrderProgress { goal: Some(at), ..start },
            Objective::Go { stops, .. } => {
                OrderProgress { leg_count: stops.len(), goal: stops.last().copied(), ..start }
            }
            Objective::Patrol { stops, offset } => {
                OrderProgress { leg_count: stops.len(), offset: *offset, ..start }
            }
            _ => start,
        }
    }

    pub(super) fn resume(&mut self, progress: &OrderProgress) {
        match &mut self.objective {
            Objective::Halt(at) => *at = progress.goal.unwrap_or(*at),
            Objective::Go { stops, .. } => {
                self.leg = progress.leg_of(stops.len());
                stops
                    .last_mut()
                    .zip(progress.goal)
                    .into_iter()
                    .for_each(|(last, goal)| *last = goal);
            }
            Objective::Patrol { stops, offset } => {
                self.leg = progress.leg_of(stops.len());
                super::patrol::shift_stops(stops, offset, progress.offset);
            }
            _ => {}
        }
    }

    /// Whether a mission that was read from a snapshot has a target.
    pub(super) fn is_sound(&self) -> bool {
        let is_sound = match &self.objective {
            Objective::Roam => true,
            Objective::Halt(at) => are_moderate(&[at]),
            Objective::Go { stops, .. } | Objective::Patrol { stops, .. } => {
                self.leg < stops.len() && are_moderate(&[stops])
            }
            Objective::Follow(_, distance) => are_moderate(&[distance]),
            Objective::Track(keys) => !keys.is_empty() && are_moderate(&[keys]),
            Objective::Steer(velocity) => are_moderate(&[velocity]),
            Objective::Land(area, over) => area.check().is_ok() && are_moderate(&[over]),
        };
        is_sound && self.air_paths.are_sound()
    }
}
