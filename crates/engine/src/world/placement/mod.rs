//! Where a new group's members start.

mod air;
mod footing;
mod ground;
mod perches;
mod row_bounds;

use muster_geom::{DVec2, DiscGrid, Invalid, Point, Random, Spine, plane};

use self::air::AirPlacer;
use self::footing::Footing;
use self::ground::{DISC_GAP_RADII, GroundPlacer};
pub(super) use self::perches::home;
pub(crate) use self::row_bounds::RowBounds;
use crate::spec::{Group, Kind};
use crate::state::{Parties, State, Traits};
use crate::types::Gait;

/// Keeps the random numbers for an agent's start apart from its other random numbers.
const PLACEMENT_STREAM: u64 = 1;

/// The starts of the members in `spec`; empty for a formation that starts in shape.
pub(super) fn starts(
    (state, row_bounds): (&mut State, &mut RowBounds),
    spec: &Group,
    [first_seed, seed]: [u64; 2],
    traits: &Traits,
) -> Result<Vec<Point>, Invalid> {
    let random = Random::keyed(&[seed, PLACEMENT_STREAM]);
    let parties = Parties::of(&spec.settings, first_seed);
    let joins_party = |member: usize| {
        parties.is_some_and(|it| it.seeds_with(seed + member as u64).start < seed + member as u64)
    };
    let Some(altitude) = spec.settings.altitude else {
        let forward = plane::direction(spec.facing.to_radians());
        let spine = Spine { forward, half_length: traits.half_spine(), ..Spine::POINT };
        return on_ground((state, row_bounds), spec, (random, &joins_party), (traits, spine));
    };
    if spec.perched_or_default() {
        let grounded = (0..state.agents.len()).filter(|&row| is_down(state, row));
        let others: Vec<_> = grounded.map(|row| state.agents.ball(row)).collect();
        return perches::starts(spec, state.terrain.updated_air(), &others, random);
    }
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

/// Moves the starts that a formation's shape has given onto the floor that its centre is on.
pub(super) fn settle(
    state: &State,
    (centre, starts): (Point, &mut [Point]),
    seed: u64,
    traits: &Traits,
) -> Result<(), Invalid> {
    footing(state, traits).on_floor_of(centre, starts, Random::keyed(&[seed, PLACEMENT_STREAM]))
}

fn footing<'a>(state: &'a State, traits: &Traits) -> Footing<'a> {
    Footing { terrain: &state.terrain, mesh: state.terrain.current(traits.mesh) }
}

fn on_ground(
    (state, row_bounds): (&State, &mut RowBounds),
    spec: &Group,
    (random, joins_party): (Random, &dyn Fn(usize) -> bool),
    (traits, spine): (&Traits, Spine),
) -> Result<Vec<Point>, Invalid> {
    let mut placer = |z: Option<f64>| {
        let (mesh, occupied) =
            (state.terrain.current(traits.mesh), bodies_near((state, row_bounds), spec, traits, z));
        GroundPlacer { count: spec.size(), mesh, z, spine, occupied, random, joins_party }
    };
    let footing = footing(state, traits);
    let (spots, z) = match (&spec.positions, &spec.area, spec.at) {
        (Some(listed), ..) => {
            return listed
                .iter()
                .map(|&point| footing.on_open_ground(point, "positions"))
                .collect();
        }
        (_, Some(area), _) => (placer(area.z()).in_area(area)?, area.z()),
        (.., Some(at)) if spec.kind != Kind::Formation => {
            let mut placer = placer(at.z());
            let alone = (spec.size() == 1).then(|| footing.on_open_ground(at, "at")).transpose()?;
            if let Some(spot) = alone.filter(|spot| placer.has_room_at(spot.xy())) {
                return Ok(vec![spot]);
            }
            (placer.around(at.xy())?, at.z())
        }
        _ => (Vec::new(), None),
    };
    Ok(spots.into_iter().map(|spot| Point::on(spot, z)).collect())
}

/// Whether an agent walks or perches.
fn is_down(state: &State, row: usize) -> bool {
    !matches!(state.agents.gait[row], Gait::Flap | Gait::Glide)
}

/// The walkers and perched flyers that a new member could touch, on the storey that `z` picks.
fn bodies_near(
    (state, row_bounds): (&State, &mut RowBounds),
    spec: &Group,
    traits: &Traits,
    z: Option<f64>,
) -> DiscGrid {
    let (agents, mut bodies) = (state.agents.view(), DiscGrid::new(traits.radius));
    let [.., widest] = GroundPlacer::discs(
        spec.at.map_or(DVec2::ZERO, Point::xy),
        spec.size(),
        traits.length / 2.0,
    );
    let within = spec.area.as_ref().unwrap_or(&widest).bounds().grown(traits.length);
    for row in row_bounds.rows_near(agents, within) {
        let (point, theirs) = (agents.point(row), agents.traits(row));
        let is_on_storey =
            z.is_none_or(|z| (agents.xyz(row).z - z).abs() < theirs.height + traits.height / 2.0);
        if is_down(state, row) && is_on_storey && within.distance(point) <= theirs.length / 2.0 {
            let discs = agents.spine(row).points(DISC_GAP_RADII * theirs.radius);
            discs.for_each(|disc| bodies.add(disc, theirs.radius));
        }
    }
    bodies
}
