//! Where a flock that starts perched sits.

use muster_geom::{Area, Bounds, DVec2, DVec3, DiscGrid, Invalid, Point, Random};
use muster_nav::internal::Airspace;

use crate::path::{PERCH_SPACINGS_RADII, Roost, Storey};
use crate::spec::Group;

const MAX_MISSES: usize = 2000;
/// Without an area, each member has a square this wide.
const ROOM_RADII: f64 = 6.0;
/// A stream without a count has room for this many.
const ENDLESS_STREAM_MEMBERS: usize = 100;

/// The area that a perched flock keeps to until it gets an order.
pub(crate) fn home(spec: &Group) -> Option<Area> {
    let room = ROOM_RADII * spec.settings.radius_or_default().high;
    let count = spec.count.unwrap_or(ENDLESS_STREAM_MEMBERS).max(1);
    let side = room * (count as f64).sqrt();
    match (&spec.positions, &spec.area, spec.at) {
        (Some(listed), ..) if !listed.is_empty() => {
            let bounds = Bounds::of(listed.iter().map(|point| point.xy())).grown(room);
            Some(Area::rectangle(bounds.centre(), bounds.size().into(), 0.0))
        }
        (_, Some(area), _) => Some(area.clone()),
        (.., at) => at.map(|at| Area::circle(at, side / std::f64::consts::PI.sqrt())),
    }
}

/// The spots of the members in `spec`. `others` holds the centre and radius of each body to keep from.
pub(super) fn starts(
    spec: &Group,
    air: &Airspace,
    others: &[(DVec3, f64)],
    mut random: Random,
) -> Result<Vec<Point>, Invalid> {
    let radius = spec.settings.radius_or_default().high;
    if let Some(listed) = &spec.positions {
        return listed.iter().map(|&point| spot_at(point, air, radius)).collect();
    }
    if let Some(at) = spec.at.filter(|_| spec.size() == 1 && spec.area.is_none()) {
        let is_free =
            |spot: &Point| others.iter().all(|it| it.0.distance(spot.xyz()) > it.1 + radius);
        if let Some(spot) = spot_at(at, air, radius).ok().filter(is_free) {
            return Ok(vec![spot]);
        }
    }
    let Some(area) = home(spec) else { return Ok(Vec::new()) };
    let roost = Roost::survey(&area, air, radius, 0.0, false);
    let (mut occupied, mut spots) = (DiscGrid::new(radius), Vec::new());
    let is_near = |&&(centre, reach): &&(DVec3, f64)| {
        roost.bounds.distance(centre.truncate()) < reach + PERCH_SPACINGS_RADII[0] * radius
    };
    others
        .iter()
        .filter(is_near)
        .for_each(|&(centre, reach)| occupied.add(centre.truncate(), reach));
    for spacing in PERCH_SPACINGS_RADII {
        let mut misses = 0;
        while spots.len() < spec.size() && misses < MAX_MISSES {
            let is_free = |point: DVec2| occupied.gap(point) >= (spacing - 2.0) * radius;
            match roost.draw(air, radius, &mut random).filter(|it| is_free(it.0.truncate())) {
                Some((spot, _)) => {
                    occupied.add(spot.truncate(), radius);
                    spots.push(spot.to_array().into());
                    misses = 0;
                }
                None => misses += 1,
            }
        }
    }
    if spots.len() < spec.size() {
        let cause = format!("only {} of {} members find a spot to perch", spots.len(), spec.size());
        let key = if spec.area.is_some() { "area" } else { "at" };
        return Err(Invalid::new(key, cause, "lower `count`, or give a larger `area`"));
    }
    Ok(spots)
}

fn spot_at(point: Point, air: &Airspace, radius: f64) -> Result<Point, Invalid> {
    let spot = point.z().map_or(Storey::Top(None), Storey::Near).spot(air, point.xy(), radius);
    spot.map(|spot| spot.to_array().into()).ok_or_else(|| {
        let cause = format!("there is nothing to perch on at {}", point.xy());
        Invalid::new("positions", cause, "move the point onto a surface, and clear of walls")
    })
}
