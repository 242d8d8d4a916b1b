//! Meshes and paths against brute force on the obstacles' own geometry.

use muster_geom::{Bounds, DVec2, Random, dvec2, plane};
use muster_nav::internal::SharedSearch;
use muster_nav::{Area, Body, Ground, Mesh, Method, Obstacle, Terrain, TileMap};

pub const FIELD: Bounds = Bounds { min: DVec2::splat(-20.0), max: DVec2::splat(20.0) };

fn random_area(random: &mut Random) -> Area {
    let at = random.inside(FIELD);
    match random.below(4) {
        0 => Area::circle(at, random.between(0.1, 4.0)),
        1 => Area::rectangle(at.round(), [2.0, 2.0 + 2.0 * random.below(5) as f64], 0.0),
        2 => Area::rectangle(at, [random.between(0.05, 14.0), 1.0], random.between(0.0, 180.0)),
        _ => Area::polygon(
            (0..7).map(|k| at + plane::direction(f64::from(k) * 0.89) * random.between(1.0, 5.0)),
        ),
    }
}

pub fn cluttered(seed: u64, count: usize) -> (Terrain, Vec<Area>, Random) {
    let mut random = Random::keyed(&[seed]);
    let areas: Vec<Area> = (0..count).map(|_| random_area(&mut random)).collect();
    let mut terrain = Terrain::new(Ground::size(40.0, 40.0)).unwrap();
    for area in &areas {
        terrain.add_obstacle(area.clone()).unwrap();
    }
    (terrain, areas, random)
}

fn clearance(areas: &[Area], point: DVec2) -> f64 {
    areas.iter().map(|area| -area.depth(point)).fold(20.0 - point.abs().max_element(), f64::min)
}

pub fn person() -> Body {
    Body::new(0.3, 1.8).unwrap()
}

fn rings(mesh: &Mesh) -> Vec<Vec<DVec2>> {
    mesh.polygons().map(|ring| ring.iter().map(|p| p.xy()).collect()).collect()
}

#[test]
fn the_mesh_is_the_ground_that_keeps_the_radius_clear() {
    for seed in 0..20 {
        let (mut terrain, areas, mut random) = cluttered(seed, 40);
        let radius = [0.0, 0.3, 0.9][seed as usize % 3];
        let mesh = terrain.mesh(Body::new(radius, 1.8).unwrap()).unwrap();
        for point in (0..2000).map(|_| random.inside(FIELD.grown(1.0))) {
            let room = clearance(&areas, point);
            let expected = if mesh.contains(point) {
                radius - 0.002..99.0
            } else {
                -99.0..1.09 * radius + 0.025
            };
            assert!(expected.contains(&room), "seed {seed}: {point} has {room} m");
        }
        for ring in rings(mesh) {
            assert!(
                plane::edges(&ring).all(|(a, b)| ring.iter().all(|&c| plane::side(a, b, c) >= 0.0))
            );
        }
    }
}

/// Dijkstra over all pairs of mesh corners that see each other.
fn lengths_by_brute_force(mesh: &Mesh, goal: DVec2, starts: &[DVec2]) -> Vec<f64> {
    let key = |p: DVec2| p.to_array().map(f64::to_bits);
    let mut corners: Vec<DVec2> = rings(mesh).concat();
    corners.sort_by_key(|&p| key(p));
    corners.dedup();
    let is_wall = |&(a, b): &(DVec2, DVec2)| {
        !mesh.contains(a.midpoint(b) - (b - a).normalize().perp() * 1e-7)
    };
    let walls: Vec<_> = rings(mesh).iter().flat_map(|r| plane::edges(r)).filter(is_wall).collect();
    let is_visible = |p: DVec2, q: DVec2| {
        let crosses = |&(a, b): &(DVec2, DVec2)| {
            plane::side(p, q, a) * plane::side(p, q, b) < 0.0
                && plane::side(a, b, p) * plane::side(a, b, q) < 0.0
        };
        let on_mesh = |k: i32| mesh.contains(p + (q - p) * (f64::from(k) / 64.0));
        !walls.iter().any(crosses) && (1..64).all(on_mesh)
    };
    let nodes = [&[goal], starts, &corners].concat();
    let mut distance = vec![f64::INFINITY; nodes.len()];
    distance[0] = 0.0;
    let mut open: Vec<usize> = (0..nodes.len()).collect();
    while !open.is_empty() {
        open.sort_by(|&a, &b| distance[b].total_cmp(&distance[a]));
        let near = open.pop().unwrap();
        for &far in &open {
            let offer = distance[near] + nodes[near].distance(nodes[far]);
            if offer < distance[far] && is_visible(nodes[near], nodes[far]) {
                distance[far] = offer;
            }
        }
    }
    distance[1..=starts.len()].to_vec()
}

fn assert_paths_are_shortest(mesh: &Mesh, mut points: impl Iterator<Item = DVec2>) {
    let goal = points.find(|&p| mesh.contains(p)).unwrap();
    let starts: Vec<DVec2> = points.filter(|&p| mesh.contains(p)).take(25).collect();
    let mut shared = SharedSearch::new(mesh, mesh.locate(goal).unwrap(), starts[0], None);
    for (&start, shortest) in starts.iter().zip(lengths_by_brute_force(mesh, goal, &starts)) {
        let [exact, funnel] =
            [Method::Shortest, Method::Funnel].map(|m| mesh.route(start, goal, m));
        assert_eq!([exact.is_some(), funnel.is_some()], [shortest.is_finite(); 2], "from {start}");
        let (Some(exact), Some(funnel)) = (exact, funnel) else { continue };
        let corners = shared.path(mesh, mesh.locate(start).unwrap(), f64::INFINITY).unwrap().1;
        let line = [vec![start], corners.map(|c| c.point.xy()).collect(), vec![goal]].concat();
        for length in [exact.length(), plane::length(&line)] {
            assert!(
                (length - shortest).abs() < 0.002,
                "{start} to {goal}: {length}, not {shortest}"
            );
        }
        assert!(
            (shortest - 0.002..shortest * 1.35 + 0.002).contains(&funnel.length()),
            "{start} to {goal}"
        );
    }
}

#[test]
fn paths_among_obstacles_are_the_shortest() {
    for seed in 0..12 {
        let (mut terrain, _, mut random) = cluttered(seed, 25);
        let points = std::iter::repeat_with(|| random.inside(FIELD));
        assert_paths_are_shortest(terrain.mesh(person()).unwrap(), points);
    }
}

#[test]
fn paths_on_tile_maps_are_the_shortest_even_along_grid_lines() {
    for seed in 0..12 {
        let mut random = Random::keyed(&[seed]);
        let free: Vec<bool> = (0..14 * 14).map(|_| random.unit() > 0.25).collect();
        let map = TileMap::new(14, 14, |x, y| free[y * 14 + x]).unwrap();
        let mut terrain = Terrain::new(Ground::map(map, 1.0)).unwrap();
        let mesh = terrain.mesh(Body::new(0.25, 1.8).unwrap()).unwrap();
        for (k, &is_free) in free.iter().enumerate() {
            assert_eq!(mesh.contains([(k % 14) as f64 + 0.5, (k / 14) as f64 + 0.5]), is_free);
        }
        let on_grid = || dvec2(random.below(56) as f64, random.below(56) as f64) / 4.0;
        assert_paths_are_shortest(mesh, std::iter::repeat_with(on_grid));
    }
}

#[test]
fn edits_end_in_the_mesh_of_a_fresh_build() {
    for seed in 0..6 {
        let (mut edited, _, mut random) = cluttered(seed, 30);
        for _ in 0..40 {
            edited.mesh(person()).unwrap();
            let ids: Vec<_> = edited.obstacles().map(|(id, _)| id).collect();
            for _ in 0..=random.below(2) {
                let (id, area) = (ids[random.below(ids.len())], random_area(&mut random));
                match random.below(3) {
                    0 => drop(edited.remove_obstacle(id)),
                    1 => drop(edited.replace_obstacle(id, area).unwrap()),
                    _ => drop(edited.add_obstacle(area).unwrap()),
                }
            }
            assert_matches_fresh_build(&mut edited, &mut random);
        }
    }
}

#[test]
fn obstacles_may_be_tiny_flush_or_cover_everything() {
    let (mut terrain, mut random) =
        (Terrain::new(Ground::size(40.0, 40.0)).unwrap(), Random::keyed(&[]));
    let is_open = |terrain: &mut Terrain| {
        terrain.mesh(Body::new(0.0, 1.8).unwrap()).unwrap().connected([-9.0, 0.0], [9.0, 0.0])
    };
    terrain.add_obstacle(Area::circle([5.0, 5.0], 0.001)).unwrap();
    assert!(!terrain.mesh(person()).unwrap().contains([5.0, 5.29]));
    let halves = [-15.0, 15.0]
        .map(|y| terrain.add_obstacle(Area::rectangle([0.0, y], [1.0, 30.0], 0.0)).unwrap());
    assert!(!is_open(&mut terrain));
    terrain.replace_obstacle(halves[0], Area::circle([0.0, 0.0], 90_000.0)).unwrap();
    assert_eq!(terrain.mesh(person()).unwrap().nearest([0.0, 0.0]), None);
    terrain.remove_obstacle(halves[0]).unwrap();
    assert!(is_open(&mut terrain));
    assert_matches_fresh_build(&mut terrain, &mut random);
}

pub fn assert_matches_fresh_build(edited: &mut Terrain, random: &mut Random) {
    let sorted = |mesh: &Mesh| {
        let mut polygons: Vec<String> = rings(mesh).iter().map(|r| format!("{r:?}")).collect();
        polygons.sort();
        polygons
    };

    let mut fresh = Terrain::new(edited.ground().clone()).unwrap();
    for (_, obstacle) in edited.obstacles() {
        fresh.add_obstacle(obstacle.clone()).unwrap();
    }
    let (edited, fresh) = (edited.mesh(person()).unwrap(), fresh.mesh(person()).unwrap());
    assert_eq!(sorted(edited), sorted(fresh));
    for (from, to) in (0..20).map(|_| (random.inside(FIELD), random.inside(FIELD))) {
        let [a, b] = [edited, fresh].map(|mesh| mesh.route(from, to, Method::Shortest));
        assert_eq!((&a, edited.connected(from, to)), (&b, b.is_some()));
    }
}

#[test]
fn sliding_never_leaves_the_mesh_nor_overshoots() {
    for seed in 0..10 {
        let (mut terrain, areas, mut random) = cluttered(seed, 60);
        let mesh = terrain.mesh(person()).unwrap();
        let mut mesh_point = mesh.nearest_mesh_point(DVec2::ZERO, None).unwrap();
        let mut heading = 0.0;
        for _ in 0..5000 {
            heading += random.between(-0.3, 0.3);
            let next = mesh.slide(mesh_point, mesh_point.point + plane::direction(heading) * 0.1);
            assert!(next.point.distance(mesh_point.point) < 0.101);
            assert!(clearance(&areas, next.point) > 0.298);
            mesh_point = next;
        }
    }
}

#[test]
fn overhead_and_ignored_obstacles_do_not_block() {
    let mut terrain = Terrain::new(Ground::endless()).unwrap();
    terrain.add_obstacle(Obstacle::new(Area::circle([0.0, 0.0], 1.0)).base(2.5)).unwrap();
    let giant = Body::new(0.3, 4.0).unwrap();
    let open = [person(), giant, giant.ignoring_obstacles_up_to(2.0)]
        .map(|b| terrain.mesh(b).unwrap().contains([0.0, 0.0]));
    assert_eq!(open, [true, false, true]);
}

#[test]
fn an_outline_and_an_obstacle_with_many_corners_are_carved_correctly() {
    let wavy = |radius: f64| {
        let far = |k: f64| radius * (1.0 + 0.3 * plane::direction(k / 20.0).x);
        let turn = |k: f64| plane::direction(k * std::f64::consts::TAU / 1500.0);
        (0..1500).map(|k| turn(k.into()) * far(k.into())).collect::<Vec<_>>()
    };
    let (shore, island) = (wavy(150.0), wavy(70.0));
    let mut terrain = Terrain::new(Ground::outline(shore.clone())).unwrap();
    terrain.add_obstacle(Area::polygon(island.clone())).unwrap();
    let (mesh, mut random) = (terrain.mesh(person()).unwrap(), Random::keyed(&[1]));
    for point in (0..3000).map(|_| random.inside(FIELD.grown(180.0))) {
        let room = plane::depth(&shore, point).min(-plane::depth(&island, point));
        assert!(mesh.contains(point) == (room > 0.3) || (room - 0.3).abs() < 0.05, "{point}");
        assert!(room < 0.35 || mesh.connected(point, [120.0, 0.0]), "{point}");
    }
}
