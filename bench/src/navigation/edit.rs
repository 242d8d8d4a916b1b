//! One box added among 1,000, against the polyanya crate's rebuild.

use muster_geom::{Bounds, DVec2, Random};
use muster_nav::{Area, Body, Ground, Terrain};
use polyanya::Triangulation;

use crate::{BenchResult, timed};

const BOXES: usize = 1000;
const EDITS: usize = 40;
const GROUND_BOUNDS: Bounds = Bounds { min: DVec2::splat(-128.0), max: DVec2::splat(128.0) };

pub fn print() -> BenchResult<()> {
    let mut random = Random::keyed(&[1]);
    let mut random_box = || {
        Area::rectangle(
            random.inside(GROUND_BOUNDS),
            [random.between(1.0, 4.0), random.between(1.0, 4.0)],
            random.between(0.0, 90.0),
        )
    };
    let (boxes, added): (Vec<Area>, Vec<Area>) =
        ((0..BOXES).map(|_| random_box()).collect(), (0..EDITS).map(|_| random_box()).collect());
    let outline = |ring: &[DVec2]| {
        ring.iter().map(|corner| corner.as_vec2().to_array().into()).collect::<Vec<_>>()
    };
    println!(
        "| radius | polyanya's rebuild, ms | Muster's edit, ms | times as fast |\n|--:|--:|--:|--:|"
    );
    for radius in [0.0, 0.3] {
        let (mut terrain, body) = (
            Terrain::new(Ground::size(GROUND_BOUNDS.size().x, GROUND_BOUNDS.size().y))?,
            Body::new(radius, 1.8)?,
        );
        boxes.iter().try_for_each(|area| terrain.add_obstacle(area.clone()).map(drop))?;
        let (mut theirs, mut ours) = (0.0, 0.0);
        for area in &added {
            let mut triangulation =
                Triangulation::from_outer_edges(&outline(&GROUND_BOUNDS.corners()));
            triangulation.set_agent_radius(radius as f32);
            triangulation
                .add_obstacles(boxes.iter().chain([area]).map(|area| outline(&area.ring())));
            theirs += timed(|| triangulation.as_navmesh()).1;

            terrain.mesh(body)?;
            let (id, seconds) = timed(|| {
                terrain.add_obstacle(area.clone()).and_then(|id| terrain.mesh(body).map(|_| id))
            });
            ours += seconds;
            terrain.remove_obstacle(id?);
        }
        let [theirs, ours] = [theirs, ours].map(|seconds| 1e3 * seconds / EDITS as f64);
        println!("| {radius} | {theirs:.1} | {ours:.3} | {:.0} |", theirs / ours);
    }
    Ok(())
}
