//! Bakes and paths on 3D levels, against Recast and Detour at their demo's settings.

use std::io::Write;
use std::path::Path;

use muster_nav::{Body, Ground, Level, Method, Terrain};

use crate::{BenchResult, peer, timed};

const ROUNDS: usize = 15;
const PAIRS: usize = 1000;

pub fn print(recast: &Path, data: &Path) -> BenchResult<()> {
    println!(
        "| level | Recast, ms | Muster, ms | times Recast's time | agree on whether there is a way, % | mean length over Detour's |"
    );
    println!("|---|--:|--:|--:|--:|--:|");
    let body = Body::new(0.6, 2.0)?.climbing(0.9, 45.0)?;
    for name in ["dungeon", "nav_test", "undulating"] {
        let mut survey = super::survey(data, &format!("levels/{name}.obj"))?;
        let triangles: Vec<_> = survey.shot_info.level.iter().flat_map(Level::triangles).collect();
        let mut input = Vec::new();
        writeln!(input, "2 {} {PAIRS}", triangles.len())?;
        triangles.iter().flatten().try_for_each(|[x, y, z]| writeln!(input, "{x} {z} {}", -y))?;
        let (mut theirs, mut ours, mut pairs) = (f64::INFINITY, f64::INFINITY, Vec::new());
        for _ in 0..ROUNDS {
            pairs = peer::run_driver(recast, &input)?.concat();
            theirs = theirs.min(pairs.remove(0));
            for _ in 0..2 {
                let (baked, seconds) = timed(|| {
                    Terrain::new(Ground::level(Level::new(triangles.iter().copied())?))?
                        .mesh(body)
                        .map(drop)
                });
                ours = baked.map(|()| ours.min(seconds))?;
            }
        }
        let ends: Vec<_> = pairs
            .chunks(7)
            .map(|pair| ([&pair[..3], &pair[3..6]].map(|end| survey.point(end)), pair[6]))
            .collect();
        let mesh = survey.terrain.mesh(body)?;
        let (mut agreed, mut ratios) = (0, Vec::new());
        for ([from, to], length) in ends {
            let route = mesh
                .nearest(from)
                .zip(mesh.nearest(to))
                .and_then(|(from, to)| mesh.route(from, to, Method::Shortest));
            agreed += usize::from(route.is_some() == (length >= 0.0));
            ratios.extend(route.filter(|_| length > 0.0).map(|route| route.length() / length));
        }
        let (share, ratio) = (
            100.0 * agreed as f64 / PAIRS as f64,
            ratios.iter().sum::<f64>() / ratios.len() as f64,
        );
        println!(
            "| {name} | {:.1} | {:.1} | {:.2} | {share:.1} | {ratio:.3} |",
            1e3 * theirs,
            1e3 * ours,
            ours / theirs
        );
    }
    Ok(())
}
