//! Where a new group's members start.

mod air;
mod ground;

use muster_geom::{DVec2, DiscGrid, Invalid, Point, Random};

use self::air::AirPlacer;
use self::ground::GroundPlacer;
use crate::spec::{Group, Kind, MAX_RADIUS_METRES};
use crate::state::{State, Traits};

/// Keeps the random numbers for an agent's start apart from its other random numbers.
const PLACEMENT_STREAM: u64 = 1;

/// The starts of the members in `spec`; empty for a formation that starts in shape.
pub(super) fn starts(
    state: &mut State,
    spec: &Group,
    seed: u64,
    traits: &Traits,
) -> Result<Vec<Point>, Invalid> {
    let random = Random::keyed(&[seed, PLACEMENT_STREAM]);
    let Some(altitude) = spec.settings.altitude else {
        return on_ground(state, spec, random, traits);
    };
    let others = (0..state.agents.len()).map(|row| state.agents.ball(row)).collect();
    let (count, air) = (spec.size(), state.terrain.updated_air());
    let mut placer = AirPlacer { count, air, radius: traits.radius, altitude, others, random };
    match (&spec.positions, &spec.area, spec.at) {
        (Some(listed), ..) => Ok(placer.at_points(listed)),
        (_, Some(area), _) => placer.in_area(area),
        (.., Some(at)) => placer.around(at),
        _ => Ok(Vec::new()),
    }
}

fn on_ground(
    state: &State,
    spec: &Group,
    random: Random,
    traits: &Traits,
) -> Result<Vec<Point>, Invalid> {
    let placer = |z: Option<f64>| {
        let (mesh, occupied) =
            (state.terrain.current(traits.mesh), bodies_near(state, spec, traits, z));
        GroundPlacer { count: spec.size(), mesh, z, occupied, random }
    };
    let (spots, z) = match (&spec.positions, &spec.area, spec.at) {
        (Some(listed), ..) => return Ok(listed.clone()),
        (_, Some(area), _) => (placer(area.z()).in_area(area)?, area.z()),
        (.., Some(at)) if spec.kind != Kind::Formation => (placer(at.z()).around(at.xy())?, at.z()),
        _ => (Vec::new(), None),
    };
    Ok(spots.into_iter().map(|spot| Point::on(spot, z)).collect())
}

/// The walkers that a new member could touch, on the storey that `z` picks.
fn bodies_near(state: &State, spec: &Group, traits: &Traits, z: Option<f64>) -> DiscGrid {
    let (agents, mut bodies) = (state.agents.view(), DiscGrid::new(traits.radius));
    let [.., widest] =
        GroundPlacer::discs(spec.at.map_or(DVec2::ZERO, Point::xy), spec.size(), traits.radius);
    let within = spec.area.as_ref().unwrap_or(&widest).bounds().grown(2.0 * traits.radius);
    let reach = within.grown(MAX_RADIUS_METRES);
    for row in (0..agents.len()).filter(|&row| reach.contains(agents.point(row))) {
        let (point, theirs) = (agents.point(row), agents.traits(row));
        let is_on_storey =
            z.is_none_or(|z| (agents.xyz(row).z - z).abs() < theirs.height + traits.height / 2.0);
        if !theirs.flies() && is_on_storey && within.distance(point) <= theirs.radius {
            bodies.add(point, theirs.radius);
        }
    }
    bodies
}
