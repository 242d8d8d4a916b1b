use muster_geom::{DVec2, Random, dvec2, plane};
use muster_nav::{Area, Body, Ground, Level, Mesh, Method, Point, Terrain};

use crate::meshes::person;

type Triangle = [[f64; 3]; 3];

/// A rectangle that is turned by `degrees`, and rises along its length from one z to another.
fn slab(centre: DVec2, size: DVec2, degrees: f64, [from, to]: [f64; 2]) -> Vec<Triangle> {
    let corner = |x: f64, y: f64, z: f64| {
        let offset = plane::direction(degrees.to_radians()).rotate(dvec2(x, y) * size / 2.0);
        (centre + offset).extend(z).to_array()
    };
    let [a, b, c, d] =
        [corner(-1., -1., from), corner(1., -1., to), corner(1., 1., to), corner(-1., 1., from)];
    vec![[a, b, c], [a, c, d]]
}

/// An upright wall without thickness.
fn wall(from: DVec2, to: DVec2) -> Vec<Triangle> {
    let [a, b, c, d] =
        [(from, 0.), (to, 0.), (to, 3.), (from, 3.)].map(|(at, z)| at.extend(z).into());
    vec![[a, b, c], [a, c, d]]
}

fn floor(side: f64) -> Vec<Triangle> {
    slab(DVec2::ZERO, DVec2::splat(side), 0.0, [0.0; 2])
}

fn terrain_of(triangles: impl IntoIterator<Item = Triangle>) -> Terrain {
    Terrain::new(Ground::level(Level::new(triangles).unwrap())).unwrap()
}

fn sorted_polygons(mesh: &Mesh) -> Vec<String> {
    let mut polygons: Vec<String> = mesh.polygons().map(|ring| format!("{ring:?}")).collect();
    polygons.sort();
    polygons
}

fn assert_same(edited: &Mesh, fresh: &Mesh, seed: u64) {
    assert_eq!(sorted_polygons(edited), sorted_polygons(fresh), "seed {seed}");
    let points: Vec<Point> = fresh.random_points(seed).take(20).collect();
    for pair in points.windows(2) {
        let [a, b] = [edited, fresh].map(|mesh| mesh.route(pair[0], pair[1], Method::Shortest));
        assert_eq!((&a, edited.connected(pair[0], pair[1])), (&b, b.is_some()), "seed {seed}");
    }
}

fn random_piece(random: &mut Random) -> Vec<Triangle> {
    let mut point = || dvec2(random.between(-14.0, 14.0), random.between(-14.0, 14.0));
    let (at, other) = (point(), point());
    let size = dvec2(random.between(4.0, 14.0), random.between(2.0, 6.0));
    match random.below(3) {
        0 => wall(at, other),
        1 => slab(at, size, random.between(0.0, 360.0), [0.0, 3.0]),
        _ => slab(at, size, random.between(0.0, 360.0), [3.0 * random.below(2) as f64; 2]),
    }
}

#[test]
fn a_level_whose_pieces_were_edited_equals_one_of_all_its_triangles() {
    for seed in 0..3 {
        let (mut random, mut edited) = (Random::keyed(&[seed]), terrain_of(floor(20.0)));
        let shed = Area::rectangle([3.0, -2.0], [2.0, 5.0], 20.0);
        let shed = edited.add_obstacle(shed).map(|_| edited.obstacles().next().unwrap().1.clone());
        for _ in 0..10 {
            let ids: Vec<_> = edited.pieces().collect();
            match ids.get(random.below(2 * ids.len() + 1)) {
                None => _ = edited.add_piece(random_piece(&mut random)).unwrap(),
                Some(&id) if random.below(2) == 0 => assert!(edited.remove_piece(id)),
                Some(&id) => assert!(edited.replace_piece(id, random_piece(&mut random)).unwrap()),
            }
            let mut fresh = terrain_of(edited.level().unwrap().triangles());
            fresh.add_obstacle(shed.clone().unwrap()).unwrap();
            assert_same(edited.mesh(person()).unwrap(), fresh.mesh(person()).unwrap(), seed);
        }
    }
}

#[test]
fn stairs_and_doors_are_open_and_walls_are_shut_wherever_tiles_meet() {
    for (round, degrees) in [0.0_f64, 90.0, 45.0, 200.0].into_iter().cycle().take(24).enumerate() {
        // The first rounds put edges exactly on those of the tiles.
        let shift = dvec2(0.113, 0.071) * (round / 4) as f64;
        let at =
            |x: f64, y: f64| shift + plane::direction(degrees.to_radians()).rotate(dvec2(x, y));
        let step = |k: i32| {
            slab(
                at(0.6 * f64::from(k) + 0.3, 0.0),
                dvec2(0.6, 2.0),
                degrees,
                [0.2 * f64::from(k); 2],
            )
        };
        let mut stairs = terrain_of((-6..6).flat_map(step));
        let [foot, head] = [(-2.7, -1.0), (2.7, 0.8)].map(|(x, z)| at(x, 0.0).extend(z).to_array());
        assert!(stairs.mesh(person()).unwrap().connected(foot, head), "stairs in round {round}");

        let mut rooms = terrain_of(slab(shift, DVec2::splat(6.0), degrees, [0.0; 2]));
        rooms.add_piece(wall(at(0.0, -4.0), at(0.0, -0.65))).unwrap();
        rooms.add_piece(wall(at(0.0, 0.65), at(0.0, 4.0))).unwrap();
        let [west, east] = [at(-2.0, 1.0), at(2.0, 1.0)];
        assert!(rooms.mesh(person()).unwrap().connected(west, east), "door in round {round}");
        rooms.add_piece(wall(at(0.0, -0.65), at(0.0, 0.65))).unwrap();
        for body in [person(), Body::new(0.0, 1.8).unwrap()] {
            assert!(!rooms.mesh(body).unwrap().connected(west, east), "wall in round {round}");
        }
    }
}

#[test]
fn a_piece_that_cannot_be_used_is_refused_with_its_cause() {
    let mut flat = Terrain::new(Ground::endless()).unwrap();
    assert!(flat.add_piece(floor(4.0)).unwrap_err().cause().contains("only a 3D level"));
    let mut terrain = Terrain::new(Ground::level(Level::empty())).unwrap();
    assert_eq!(terrain.mesh(person()).unwrap().polygons().count(), 0);
    assert!(terrain.add_piece([[[1.0; 3]; 3]]).unwrap_err().cause().contains("no triangle"));
    assert!(terrain.add_piece(floor(f64::NAN)).is_err() && terrain.add_piece(floor(1e6)).is_err());
    let id = terrain.add_piece(floor(4.0)).unwrap();
    assert!(terrain.replace_piece(id, []).is_err());
    assert!(terrain.mesh(person()).unwrap().contains([0.0, 0.0]));
    assert!(terrain.remove_piece(id) && !terrain.remove_piece(id));
    assert!(!terrain.replace_piece(id, floor(4.0)).unwrap());
    assert_eq!(terrain.mesh(person()).unwrap().polygons().count(), 0);
}

#[test]
fn exploring_a_vast_level_finds_the_path_that_a_whole_bake_does() {
    let mut random = Random::keyed(&[5]);
    let mut point = || dvec2(random.between(-14.0, 14.0), random.between(-14.0, 14.0));
    let walls: Vec<Triangle> = (0..5).flat_map(|_| wall(point(), point())).collect();
    let [mut whole, mut vast] =
        [40.0, 4000.0].map(|side| terrain_of(floor(side).into_iter().chain(walls.clone())));
    for [from, to] in [[[-16.0, -3.0], [16.0, 5.0]], [[2.0, 16.0], [-4.0, -16.0]]] {
        vast.explore(person(), from, to).unwrap();
        let [expected, found] = [&mut whole, &mut vast]
            .map(|it| it.mesh(person()).unwrap().route(from, to, Method::Shortest).unwrap());
        assert!(expected.points().len() > 2 && (expected.length() - found.length()).abs() < 0.3);
    }
    let mesh = vast.mesh(person()).unwrap();
    assert!(mesh.is_vast() && mesh.polygons().count() < 500);
}

#[test]
fn a_vast_level_is_explored_under_a_roof_and_follows_its_pieces() {
    let roof = slab(DVec2::ZERO, dvec2(60.0, 60.0), 0.0, [4.0; 2]);
    let mut terrain = terrain_of(floor(4000.0).into_iter().chain(roof));
    let (from, to) = ([3.0, 3.0, 0.0], [60.0, 3.0, 0.0]);
    terrain.explore(person(), from, to).unwrap();
    let route = terrain.mesh(person()).unwrap().route(from, to, Method::Shortest).unwrap();
    assert!(route.length() < 60.0, "{}", route.length());

    let before = terrain.clone().mesh(person()).unwrap().clone();
    let beyond = [3000.0, 0.0];
    let land = terrain.add_piece(slab(dvec2(2600.0, 0.0), dvec2(1200.0, 50.0), 0.0, [0.0; 2]));
    let fence = terrain.add_piece(wall(dvec2(20.0, 1.0), dvec2(20.0, 5.0))).unwrap();
    let mesh = terrain.mesh(person()).unwrap();
    assert!(mesh.connected(to, beyond) && mesh.raycast(from, to).is_some());
    assert!(terrain.remove_piece(land.unwrap()) && terrain.remove_piece(fence));
    assert_same(terrain.mesh(person()).unwrap(), &before, 0);
}
