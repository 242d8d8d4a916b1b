//! Following a curve. Each keeps to a lane of its own beside it, so that a crowd keeps its width.

use muster_geom::Point;

use crate::step::Steering;
use crate::task::Trip;

/// It makes for a point of its lane that is this many seconds ahead.
const FORESIGHT: f64 = 1.2;

/// Passes the curve's points that the agent has come level with, and finds its own beside the next.
pub(super) fn advance(steering: &mut Steering<'_>, row: usize, trip: &mut Trip) {
    let Some(width) = trip.errand.width else { return };
    let (point, mesh) = (steering.agents.point(row), steering.mesh(row));
    let ahead = FORESIGHT * steering.agents.traits[row].speed;
    let lane = f64::from(trip.own_mut().lane);
    while let Some((&stop, left)) =
        trip.errand.via.get(trip.leg as usize).zip(trip.errand.left_at(trip.leg as usize))
    {
        let offset = point - stop.xy();
        // A crowd that starts on the curve does not first walk back to its beginning.
        let is_level = left.perp_dot(offset) < ahead
            && offset.length() < width + 2.0 * ahead + 2.0 * trip.errand.throng;
        let is_in_sight = || {
            steering
                .agents
                .place(row)
                .is_some_and(|place| mesh.has_line_of_sight(place, trip.in_lane().unwrap_or(stop)))
        };
        if !(is_level && is_in_sight()) {
            // A point in a building is left out, and a lane ends at a wall.
            let own = || {
                let end = mesh.raycast_from(mesh.locate(stop)?, stop.xy() + left * lane).end;
                Some(Point::on(end.point, mesh.point_of(end).z()))
            };
            trip.own_mut().in_lane = trip.in_lane().or_else(own);
            if trip.in_lane().is_some() {
                return;
            }
        }
        trip.pass_stop();
        steering.agents.way[row].forget();
    }
}
