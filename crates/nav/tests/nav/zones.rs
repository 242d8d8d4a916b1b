use muster_geom::dvec2;
use muster_nav::{Area, Ground, Link, Method, Terrain, Zone};

use crate::meshes::person;

fn cost_of_crossing(zone: Zone, [from, to]: [[f64; 2]; 2]) -> f64 {
    let mut terrain = Terrain::new(Ground::size(40.0, 40.0)).unwrap();
    terrain.add_zone(zone).unwrap();
    let mesh = terrain.mesh(person()).unwrap();
    let points: Vec<_> = mesh.route(from, to, Method::Shortest).unwrap().points().collect();
    points.windows(2).map(|leg| mesh.cost(leg[0], leg[1])).sum()
}

#[test]
fn a_path_refracts_at_a_zones_edge() {
    let cost = cost_of_crossing(
        Zone::new(Area::rectangle([10.0, 0.0], [20.0, 40.0], 0.0)).cost(2.0),
        [[-10.0, -10.0], [10.0, 10.0]],
    );
    let by = |y: f64| dvec2(10.0, y + 10.0).length() + 2.0 * dvec2(10.0, 10.0 - y).length();
    let least = (0..1000).map(|k| by(f64::from(k) / 100.0)).fold(f64::INFINITY, f64::min);
    assert!((least - 0.001..1.002 * least).contains(&cost), "{cost} and {least}");
}

#[test]
fn a_path_avoids_mud_and_takes_a_road() {
    let ends = [[-15.0, 0.0], [15.0, 0.0]];
    let mud =
        cost_of_crossing(Zone::new(Area::rectangle([0.0, 0.0], [10.0, 10.0], 0.0)).cost(9.0), ends);
    assert!((mud - 10.0 - 2.0 * dvec2(10.0, 5.0).length()).abs() < 0.03, "{mud}");
    let road =
        cost_of_crossing(Zone::new(Area::rectangle([0.0, 5.0], [38.0, 2.0], 0.0)).cost(0.5), ends);
    assert!((road - 15.0 - 8.0 * 0.75_f64.sqrt()).abs() < 0.06, "{road}");
}

#[test]
fn a_door_is_closed_to_one_party_and_a_link_leads_one_way() {
    let mut terrain = Terrain::new(Ground::size(40.0, 10.0)).unwrap();
    let door = terrain
        .add_zone(Zone::new(Area::rectangle([0.0, 0.0], [2.0, 10.0], 0.0)).closed_to(7_u32))
        .unwrap();
    let (west, east, sheep) = ([-9.0, 0.0], [9.0, 0.0], person().of_party(7));
    assert!(terrain.mesh(person().of_party(8)).unwrap().connected(west, east));
    assert!(!terrain.mesh(sheep).unwrap().connected(west, east));
    let link = terrain.add_link(Link::new([-1.0, 4.0], [1.0, 4.0]).one_way()).unwrap();
    let mesh = terrain.mesh(sheep).unwrap();
    assert!(mesh.connected(west, east) && !mesh.connected(east, west));
    for method in [Method::Shortest, Method::Funnel] {
        let route = mesh.route(west, east, method).unwrap();
        assert!((route.length() - 2.6 - 2.0 * dvec2(7.7, 4.0).length()).abs() < 0.01);
        assert_eq!(
            (route.links().collect::<Vec<_>>(), mesh.route(east, west, method)),
            (vec![(1, link)], None)
        );
    }
    terrain.remove_zone(door).unwrap();
    assert_eq!(
        terrain.mesh(sheep).unwrap().route(west, east, Method::Shortest).unwrap().length(),
        18.0
    );
}
