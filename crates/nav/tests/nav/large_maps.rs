//! The searches for large meshes, against the exact search.

use muster_geom::{DVec2, Random};
use muster_nav::internal::{GoalSearch, SearchOutcome};
use muster_nav::{Body, Ground, Mesh, Method, Point, Terrain, TileMap};

/// Scattered blocks of tiles, many of which touch along an edge or at a corner.
fn rubble(side: usize) -> Terrain {
    let is_free = |x: usize, y: usize| {
        [1, 3]
            .iter()
            .all(|&size| Random::keyed(&[size, x as u64 / size, y as u64 / size]).unit() > 0.1)
    };
    Terrain::new(Ground::map(TileMap::new(side, side, is_free).unwrap(), 1.0)).unwrap()
}

fn pairs(mesh: &Mesh, count: usize) -> Vec<[Point; 2]> {
    let pairs = mesh.random_points(1).zip(mesh.random_points(2)).map(<[Point; 2]>::from);
    pairs.filter(|&[a, b]| mesh.connected(a, b)).take(count).collect()
}

#[test]
fn coarse_paths_keep_clear_of_walls_and_are_nearly_shortest() {
    let mut terrain = rubble(180);
    let mesh = terrain.mesh(Body::new(0.3, 1.8).unwrap()).unwrap();
    let mut ratios = Vec::new();
    for [from, to] in pairs(mesh, 60) {
        let [start, goal] = [from, to].map(|end| mesh.locate(end).unwrap());
        let path = GoalSearch::new(mesh, goal, start.point, None)
            .path(mesh, start, f64::INFINITY)
            .unwrap();
        let corners = path.corners.iter().map(|corner| corner.tight_point());
        let points: Vec<Point> = [from].into_iter().chain(corners).chain([to]).collect();
        assert!(points.windows(2).all(|leg| mesh.raycast(leg[0], leg[1]).is_none()), "{points:?}");
        ratios.push(path.cost / mesh.route(from, to, Method::Shortest).unwrap().length());
    }
    let mean = ratios.iter().sum::<f64>() / ratios.len() as f64;
    assert!(ratios.iter().all(|ratio| (0.9999..1.1).contains(ratio)), "{ratios:?}");
    // Above 1 shows that the mesh is large enough for the coarse search.
    assert!((1.0001..1.02).contains(&mean), "{mean}");
}

#[test]
fn a_search_that_is_paused_and_repeated_finds_the_same_path() {
    let mut terrain = rubble(180);
    let mesh = terrain.mesh(Body::new(0.3, 1.8).unwrap()).unwrap();
    let mut pauses = 0;
    for ends in pairs(mesh, 10) {
        let [start, goal] = ends.map(|end| mesh.locate(end).unwrap());
        let fresh = || GoalSearch::new(mesh, goal, start.point, None);
        let mut search = fresh();
        let path = loop {
            match search.path_within(mesh, start, f64::INFINITY, 100) {
                SearchOutcome::Unfinished => pauses += 1,
                outcome => break outcome.found().unwrap(),
            }
            let progress = search.progress();
            search = fresh();
            search.catch_up(mesh, progress);
        };
        let whole = fresh().path(mesh, start, f64::INFINITY).unwrap();
        assert!(path.corners.iter().eq(whole.corners.iter()));
    }
    assert!(pauses > 20, "{pauses}");
}

#[test]
fn a_prepared_mesh_gives_the_shortest_paths_also_between_corners_in_line() {
    let (mut plain, point) = (rubble(40), Body::new(0.0, 1.8).unwrap());
    let mut prepared = plain.clone();
    let meshes = [plain.mesh(point).unwrap(), prepared.mesh_with_landmarks(point).unwrap()];
    for ends in pairs(meshes[0], 400) {
        let [from, to]: [DVec2; 2] = ends.map(|end| (2.0 * end.xy()).round() / 2.0);
        let [exact, quick] = meshes
            .map(|mesh| mesh.route(from, to, Method::Shortest).map_or(-1.0, |it| it.length()));
        assert!((exact - quick).abs() < 1e-3, "{from} to {to}: {quick}, not {exact}");
    }
}
