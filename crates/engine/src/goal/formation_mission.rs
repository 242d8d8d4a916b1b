//! A formation that follows, chases or is steered. It marches in shape to one destination after another.

use muster_geom::{DVec2, Point};

use super::follow::find_followed;
use super::formation::{Destination, FormationGoal};
use super::mission::Target;
use super::steering::Steering;
use crate::spec::FollowTarget;

/// A steered formation is sent as far as it gets in this time, and one of its diagonals farther.
const STEER_AHEAD_SECONDS: f64 = 4.0;
/// A formation marches to where its leader will be after this time.
const LEAD_SECONDS: f64 = 1.5;
/// The destination is moved once it is off by this share of the distance to it, or by half a spacing.
const MAX_MISS_SHARE: f64 = 0.25;

/// A formation as its mission sees it.
#[derive(Clone, Copy)]
pub(crate) struct FormationBody {
    pub centre: DVec2,
    /// How far ahead of its centre the formation reaches, its members' bodies included.
    pub front: f64,
    pub diagonal: f64,
    pub spacing: f64,
    pub speed: f64,
    /// The row of any member.
    pub row: usize,
}

impl FormationGoal {
    /// Moves the destination along with the mission's target, and tells whether it has a new one.
    pub fn pursue_mission(&mut self, steering: &mut Steering<'_>, body: FormationBody) -> bool {
        let Some(wanted) = self.wanted_destination(steering, body) else {
            self.destination = None;
            return false;
        };
        let max_miss = (MAX_MISS_SHARE * wanted.xy().distance(body.centre)).max(0.5 * body.spacing);
        let present = self
            .destination
            .as_ref()
            .and_then(|it| it.stops.last())
            .map_or(body.centre, |it| it.xy());
        let is_new = present.distance(wanted.xy()) > max_miss;
        if is_new {
            self.destination = Some(Destination {
                stops: vec![wanted],
                facing: None,
                leave: None,
                shift: DVec2::ZERO,
            });
        }
        is_new
    }

    /// None if the formation is to stand.
    fn wanted_destination(
        &mut self,
        steering: &mut Steering<'_>,
        body: FormationBody,
    ) -> Option<Point> {
        if self.assault.is_some() {
            return self.aim(steering, body);
        }
        let (mission, agents) = (self.mission.as_ref()?, steering.agents);
        if let Target::Velocity(velocity) = mission.target(steering, body.row) {
            self.speed_share = Some((velocity.length() / body.speed).min(1.0));
            let ahead =
                velocity.try_normalize()? * (STEER_AHEAD_SECONDS * body.speed + body.diagonal);
            return Some(steering.on_own_storey(body.row, body.centre + ahead));
        }
        let (target, distance) = mission.followed()?;
        let leader = find_followed(steering, target, body.row, &mut self.prey);
        self.mission.take_if(|_| leader.is_none() && matches!(target, FollowTarget::Agent(_)));
        let leader = leader.filter(|&leader| agents.group(leader) != agents.group(body.row))?;
        let velocity = agents.velocity_xy(leader);
        // The front rank keeps the distance.
        let gap = body.front + distance.max(agents.traits(leader).radius + 0.25 * body.spacing);
        let lag = agents.point(leader).distance(body.centre) - gap;
        self.speed_share =
            Some(((velocity.length() + lag / LEAD_SECONDS) / body.speed).clamp(0.0, 1.0))
                .filter(|_| velocity != DVec2::ZERO);
        let (there, mesh) =
            (agents.point(leader) + velocity * LEAD_SECONDS, steering.mesh(body.row));
        let (back, length) = (body.centre - there).normalize_and_length();
        let start = mesh.nearest_mesh_point(agents.feet(leader), None).filter(|_| length > gap)?;
        Some(mesh.point_of(mesh.raycast_from(start, there + back * gap).end))
    }
}
