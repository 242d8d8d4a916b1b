use std::f64::consts::TAU;

use muster_geom::{DVec2, Random, plane};
use muster_nav::{Area, Ground, Level, Method, Obstacle, Terrain};

use crate::meshes::{assert_matches_fresh_build, person};

const RISE_PER_TURN_METRES: f64 = 4.0;

/// A ramp between radii of 4 and 10 m that makes two full turns.
fn spiral() -> Level {
    let corner = |k: u32, radius: f64| {
        let turns = f64::from(k) / 48.0;
        (plane::direction(TAU * turns) * radius).extend(RISE_PER_TURN_METRES * turns).to_array()
    };
    let quad = |k| {
        [
            [corner(k, 4.0), corner(k, 10.0), corner(k + 1, 10.0)],
            [corner(k, 4.0), corner(k + 1, 10.0), corner(k + 1, 4.0)],
        ]
    };
    Level::new((0..96).flat_map(quad)).unwrap()
}

fn on_ramp(turns: f64) -> [f64; 3] {
    (plane::direction(TAU * turns) * 7.0).extend(RISE_PER_TURN_METRES * turns).to_array()
}

#[test]
fn a_ramp_that_lies_over_itself_keeps_its_storeys_apart() {
    let mut terrain = Terrain::new(Ground::level(spiral())).unwrap();
    let mesh = terrain.mesh(person()).unwrap();
    let [x, y, z] = on_ramp(1.3);
    assert!((mesh.nearest([x, y, z + 0.5]).unwrap().z().unwrap() - z).abs() < 0.03);
    assert!((mesh.nearest([x, y]).unwrap().z().unwrap() - (z - RISE_PER_TURN_METRES)).abs() < 0.03);
    for method in [Method::Shortest, Method::Funnel] {
        let length = mesh.route(on_ramp(0.3), on_ramp(1.3), method).unwrap().length();
        assert!((29.0..34.0).contains(&length), "one full turn: {length}");
    }
    let mut steep = Terrain::new(Ground::level(spiral())).unwrap();
    assert!(
        !steep
            .mesh(person().climbing(0.4, 3.0).unwrap())
            .unwrap()
            .connected(on_ramp(0.3), on_ramp(1.3))
    );
}

#[test]
fn an_obstacle_blocks_only_its_own_storey() {
    let mut terrain = Terrain::new(Ground::level(spiral())).unwrap();
    let [x, y, z] = on_ramp(1.25);
    let wall = terrain
        .add_obstacle(Obstacle::new(Area::rectangle([x, y], [1.0, 9.0], 0.0)).base(z - 0.3))
        .unwrap();
    let mesh = terrain.mesh(person()).unwrap();
    assert!(
        mesh.connected(on_ramp(0.1), on_ramp(1.1)) && !mesh.connected(on_ramp(1.1), on_ramp(1.4))
    );
    terrain.remove_obstacle(wall);
    assert!(terrain.mesh(person()).unwrap().connected(on_ramp(0.1), on_ramp(1.9)));
    let mut random = Random::keyed(&[1]);
    for _ in 0..20 {
        let [x, y, z] = on_ramp(random.between(0.0, 2.0));
        let at = DVec2::new(x, y) * random.between(0.6, 1.4);
        terrain
            .add_obstacle(
                Obstacle::new(Area::rectangle(at, [1.0, 2.0], random.between(0.0, 90.0))).base(z),
            )
            .unwrap();
        assert_matches_fresh_build(&mut terrain, &mut random);
    }
}

#[test]
fn a_baked_level_loads_as_it_was_and_a_damaged_or_newer_one_is_refused() {
    let level = spiral();
    let unbaked = level.to_bytes();
    level.bake(person()).unwrap();
    let bytes = level.to_bytes();
    let loaded = Level::from_bytes(&bytes).unwrap();
    assert!(bytes.len() > unbaked.len() && loaded.to_bytes() == bytes);
    let [fresh, loaded] = [level, loaded].map(|level| {
        Terrain::new(Ground::level(level))
            .unwrap()
            .mesh(person())
            .unwrap()
            .polygons()
            .collect::<Vec<_>>()
    });
    assert_eq!(fresh, loaded);
    for (index, cause) in [(0, "not a baked level"), (9, "newer"), (900, "damaged")] {
        let mut changed = bytes.clone();
        changed[index] += 1;
        assert!(Level::from_bytes(&changed).unwrap_err().cause().contains(cause));
    }
    assert!((0..40).all(|length| Level::from_bytes(&bytes[..length]).is_err()));
}

#[test]
fn random_triangles_cause_no_panic() {
    for seed in 0..40 {
        let mut random = Random::keyed(&[seed]);
        let slab = |_| {
            let centre = [12.0, 12.0, 3.0].map(|most| random.between(0.0, most));
            [(); 3].map(|()| {
                [0, 1, 2]
                    .map(|axis| centre[axis] + random.between(-1.0, 1.0) * [9.0, 9.0, 1.0][axis])
            })
        };
        let mut terrain =
            Terrain::new(Ground::level(Level::new((0..30).map(slab)).unwrap())).unwrap();
        let Ok(mesh) = terrain.mesh(person()) else { continue };
        let points: Vec<_> = mesh.random_points(seed).take(20).collect();
        for pair in points.windows(2) {
            assert_eq!(
                mesh.route(pair[0], pair[1], Method::Shortest).is_some(),
                mesh.connected(pair[0], pair[1]),
                "seed {seed}"
            );
        }
    }
}
