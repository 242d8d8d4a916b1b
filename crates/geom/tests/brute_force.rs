//! The small algorithms against brute force and published values.

use muster_geom::voronoi::{Cell, delaunay_edges};
use muster_geom::{Area, Bounds, DVec2, Random, assignment, dvec2, plane};

fn scatter(seed: u64, count: usize) -> Vec<DVec2> {
    let mut random = Random::keyed(&[seed]);
    (0..count).map(|_| random.inside(Bounds::of([DVec2::ZERO, dvec2(20.0, 12.0)]))).collect()
}

fn least_cost(points: &[DVec2], slots: &[DVec2]) -> f64 {
    let Some((first, rest)) = points.split_first() else { return 0.0 };
    let taking = |k: usize| {
        let others = [&slots[..k], &slots[k + 1..]].concat();
        first.distance_squared(slots[k]) + least_cost(rest, &others)
    };
    (0..slots.len()).map(taking).fold(f64::INFINITY, f64::min)
}

fn assigned_cost(points: &[DVec2], slots: &[DVec2]) -> f64 {
    let taken = assignment::assign(points, slots, 1e-7);
    let mut sorted = taken.clone();
    sorted.sort_unstable();
    assert!(sorted.into_iter().eq(0..points.len() as u32), "each slot is taken once");
    points.iter().zip(taken).map(|(p, k)| p.distance_squared(slots[k as usize])).sum()
}

#[test]
fn small_assignments_are_the_best_of_all_permutations() {
    for seed in 0..48 {
        let count = seed as usize % 8;
        let (points, slots) = (scatter(seed, count), scatter(seed + 100, count));
        assert!((assigned_cost(&points, &slots) - least_cost(&points, &slots)).abs() < 1e-6);
    }
}

#[test]
fn a_large_shuffled_lattice_is_assigned_back_to_its_own_slots() {
    let slots: Vec<_> = (0..900).map(|k| dvec2((k % 30).into(), (k / 30).into())).collect();
    let nudge = |k: usize| plane::direction(k as f64) * 0.4;
    let points: Vec<_> = (0..900).map(|k| slots[k * 7 % 900] + nudge(k)).collect();
    assert!((assigned_cost(&points, &slots) - 900.0 * 0.16).abs() < 1e-6);
}

#[test]
fn a_cell_cut_by_delaunay_neighbours_holds_just_the_nearest_points() {
    let sites = scatter(1, 40);
    let mut cells = vec![Cell::disc(dvec2(10.0, 6.0), 30.0); sites.len()];
    for [a, b] in delaunay_edges(sites.clone()).into_iter().map(|e| e.map(|k| k as usize)) {
        cells[a].clip_at_bisector(sites[a], sites[b]);
        cells[b].clip_at_bisector(sites[b], sites[a]);
    }
    for probe in scatter(2, 500) {
        let least = sites.iter().map(|s| s.distance(probe)).fold(f64::INFINITY, f64::min);
        for (site, cell) in sites.iter().zip(&cells) {
            assert_eq!(plane::encloses(cell.corners(), probe), site.distance(probe) == least);
        }
    }
}

#[test]
fn random_bits_are_splitmix64s() {
    assert_eq!(Random::keyed(&[]).bits(), 0xE220_A839_7B1D_CDAF);
}

#[test]
fn polygons_that_cross_themselves_or_have_no_area_are_refused() {
    let cause = |corners: &[[f64; 2]]| {
        Area::polygon(corners.to_vec()).check().map_err(|fault| fault.cause().to_owned())
    };
    let bow = cause(&[[0.0, 0.0], [2.0, 2.0], [2.0, 0.0], [0.0, 2.0]]);
    assert!(bow.unwrap_err().contains("crosses itself"));
    assert!(cause(&[[0.0, 0.0], [1.0, 1.0], [2.0, 2.0]]).unwrap_err().contains("no area"));
    assert_eq!(cause(&[[0.0, 0.0], [0.0, 2.0], [2.0, 0.0], [0.0, 0.0]]), Ok(()));
}

#[test]
fn a_box_turns_anticlockwise() {
    let plank = Area::rectangle([1.0, 1.0], [10.0, 1.0], 45.0);
    assert!(plank.contains([4.0, 4.0]) && !plank.contains([4.0, -2.0]));
}

#[test]
fn degrees_of_matches_the_arctangent() {
    for turn in 0..3600 {
        let vector = (muster_geom::plane::direction(f64::from(turn) * 0.001_745) * 3.7).as_vec2();
        let exact = muster_geom::plane::angle_of(vector.as_dvec2()).to_degrees();
        assert!((f64::from(muster_geom::plane::degrees_of(vector)) - exact).abs() < 2e-4);
    }
    assert_eq!(muster_geom::plane::degrees_of(muster_geom::Vec2::NEG_Y), -90.0);
}
