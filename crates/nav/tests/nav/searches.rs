use std::f64::consts::SQRT_2;

use muster_geom::{DVec2, Random};
use muster_nav::{Area, Body, Estimate, Ground, Method, Point, Terrain, TileMap, TileMethod};

use crate::meshes::{FIELD, cluttered, person};

/// The distances from node 0 by Bellman-Ford.
fn distances(count: usize, legs: &[(usize, usize, f64)]) -> Vec<f64> {
    let mut distances = vec![f64::INFINITY; count];
    distances[0] = 0.0;
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for &(a, b, length) in legs {
            for (from, to) in [(a, b), (b, a)] {
                if distances[from] + length < distances[to] {
                    (distances[to], has_changed) = (distances[from] + length, true);
                }
            }
        }
    }
    distances
}

#[test]
fn tile_searches_find_the_lengths_of_brute_force() {
    const TILES_PER_SIDE: usize = 16;
    let mut visits = [0; 3];
    for seed in 0..8 {
        let mut random = Random::keyed(&[seed]);
        let free: Vec<bool> =
            (0..TILES_PER_SIDE * TILES_PER_SIDE).map(|k| k == 0 || random.unit() > 0.22).collect();
        let map = TileMap::new(TILES_PER_SIDE, TILES_PER_SIDE, |x, y| free[y * TILES_PER_SIDE + x])
            .unwrap();
        let (mut straight, mut diagonal) = (Vec::new(), Vec::new());
        for k in 0..TILES_PER_SIDE * TILES_PER_SIDE {
            let [east, north] = [
                (k % TILES_PER_SIDE + 1 < TILES_PER_SIDE).then_some(k + 1),
                (k + TILES_PER_SIDE < free.len()).then_some(k + TILES_PER_SIDE),
            ];
            let [east, north] =
                [east, north].map(|next| next.filter(|&next| free[k] && free[next]));
            straight.extend([east, north].into_iter().flatten().map(|next| (k, next, 1.0)));
            if let Some((east, north)) = east.zip(north).filter(|&(_, north)| free[north + 1]) {
                diagonal.extend([(k, north + 1, SQRT_2), (east, north, SQRT_2)]);
            }
        }
        let (by_four, by_eight) = (
            distances(free.len(), &straight),
            distances(free.len(), &[straight, diagonal].concat()),
        );
        for k in 0..free.len() {
            let search =
                |method| map.search([0, 0], [k % TILES_PER_SIDE, k / TILES_PER_SIDE], method);
            let length =
                |method| search(method).route.map_or(f64::INFINITY, |route| route.length());
            assert_eq!(length(TileMethod::BreadthFirst), by_four[k]);
            let estimates =
                [Estimate::Manhattan, Estimate::Octile, Estimate::Euclidean].map(TileMethod::AStar);
            let [rough, octile, euclidean] = estimates.map(length);
            assert!(
                [octile, euclidean]
                    .iter()
                    .all(|&found| found == by_eight[k] || (found - by_eight[k]).abs() < 1e-9)
            );
            assert!((by_eight[k] - 1e-9..=by_four[k]).contains(&rough));
            (0..3).for_each(|rank| visits[rank] += search(estimates[rank]).visited.len());
        }
    }
    assert!(visits[0] < visits[1] && visits[1] < visits[2], "{visits:?}");
}

#[test]
fn a_point_does_not_slip_between_tiles_that_touch_at_a_corner() {
    let map = TileMap::new(2, 2, |x, y| x == y).unwrap();
    assert_eq!(map.route([0, 0], [1, 1], TileMethod::AStar(Estimate::Octile)), None);
    let mut terrain = Terrain::new(Ground::map(map, 1.0)).unwrap();
    assert!(!terrain.mesh(Body::new(0.0, 1.8).unwrap()).unwrap().connected([0.5, 0.5], [1.5, 1.5]));
}

#[test]
fn landmarks_and_the_waypoint_graph_give_the_same_lengths() {
    for seed in 0..6 {
        let (mut plain, ..) = cluttered(seed, 45);
        let mut with_landmarks = plain.clone();
        let meshes =
            [plain.mesh(person()).unwrap(), with_landmarks.mesh_with_landmarks(person()).unwrap()];
        let (graph, ends) = (meshes[0].waypoint_graph(), meshes[0].random_points(seed).take(30));
        let points: Vec<Point> = ends.chain(graph.points.iter().copied()).collect();
        let leg = |a: usize, b: usize| (a, b, points[a].xy().distance(points[b].xy()));
        let is_visible = |a: usize, b: usize| {
            meshes[0]
                .raycast(points[a], points[b])
                .is_none_or(|hit| hit.point.xy().distance(points[b].xy()) < 1e-4)
        };
        let joins = (0..30)
            .flat_map(|a| (0..points.len()).map(move |b| (a, b)))
            .filter(|&(a, b)| is_visible(a, b))
            .map(|(a, b)| leg(a, b));
        let by_graph = distances(
            points.len(),
            &joins.chain(graph.legs.iter().map(|&[a, b]| leg(a + 30, b + 30))).collect::<Vec<_>>(),
        );
        for (index, &goal) in points.iter().enumerate().take(90) {
            // The graph lacks a last leg that is not taut at its waypoint, so it gives no length to
            // a waypoint.
            let to_waypoint = || {
                meshes[0]
                    .route(points[0], goal, Method::Shortest)
                    .map_or(f64::INFINITY, |route| route.length())
            };
            let expected = if index < 30 { by_graph[index] } else { to_waypoint() };
            for mesh in meshes {
                let length = mesh
                    .route(points[0], goal, Method::Shortest)
                    .map_or(f64::INFINITY, |route| route.length());
                assert!(
                    length == expected || (length - expected).abs() < 0.002,
                    "seed {seed}: {length}, not {expected}"
                );
            }
        }
    }
}

#[test]
fn rays_stop_at_walls_and_random_points_are_even() {
    let mut terrain = Terrain::new(Ground::size(40.0, 40.0)).unwrap();
    terrain.add_obstacle(Area::rectangle([15.0, 10.0], [30.0, 20.0], 0.0)).unwrap();
    let mesh = terrain.mesh(Body::new(0.5, 1.8).unwrap()).unwrap();
    let hit = mesh.raycast([-10.0, 5.0], [10.0, 5.0]).unwrap();
    assert!(hit.point.xy().distance(DVec2::new(-0.5, 5.0)) < 1e-4 && hit.normal == [-1.0, 0.0]);
    assert_eq!(mesh.raycast([-10.0, -5.0], [10.0, -5.0]), None);
    assert!(mesh.nearest([1.0, 9.0]).unwrap().xy().distance(DVec2::new(-0.5, 9.0)) < 1e-4);
    let points: Vec<Point> = mesh.random_points(1).take(6000).collect();
    assert!(points.iter().all(|&point| mesh.contains(point) && FIELD.contains(point.xy())));
    assert!(
        (1850..2100).contains(&points.iter().filter(|point| point.x() > 0.0).count()),
        "a third lie in the east"
    );
}
