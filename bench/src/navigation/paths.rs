//! Shortest paths on the map Aurora, against the polyanya crate on the mesh that is published for
//! that map.

use std::path::Path;

use muster_nav::{Body, Method};
use muster_scene::{Folder, Survey};
use polyanya::PolyanyaFile;

use crate::{BenchResult, timed};

/// The engines take turns in batches, so that changes in the machine's load affect all alike.
const QUERIES_PER_BATCH: usize = 50;

pub fn print(data: &Path) -> BenchResult<()> {
    let queries = Survey::queries("anyangle/aurora.euclid.tsv", &Folder::new(data), None)?;
    let file = PolyanyaFile::from_bytes(&std::fs::read(data.join("anyangle/aurora.mesh"))?);
    let (theirs, polyanya_seconds) = timed(|| polyanya::Mesh::try_from(file));
    let (theirs, survey, point) =
        (theirs?, super::survey(data, "movingai/Aurora.map")?, Body::new(0.0, 1.8)?);
    let mut plain = survey.terrain.clone();
    let ((), build_seconds) = timed(|| drop(plain.mesh(point)));
    let mut with_landmarks = plain.clone();
    let (with_landmarks, landmark_seconds) = timed(|| with_landmarks.mesh_with_landmarks(point));
    let meshes = [plain.mesh(point)?, with_landmarks?];

    let (mut seconds, mut lengths) = ([0.0; 3], [Vec::new(), Vec::new(), Vec::new()]);
    for (batch, engine) in queries
        .chunks(QUERIES_PER_BATCH)
        .flat_map(|batch| (0..3).map(move |engine| (batch, engine)))
    {
        let length = |[from, to]: &[Vec<f64>; 2]| match meshes.get(engine) {
            Some(mesh) => mesh
                .route(survey.point(from), survey.point(to), Method::Shortest)
                .map(|route| route.length()),
            None => {
                let [from, to] = [from, to]
                    .map(|end| polyanya::Coords::on_mesh([end[0] as f32, end[1] as f32].into()));
                theirs.path(from, to).map(|path| path.length.into())
            }
        };
        seconds[engine] += timed(|| lengths[engine].extend(batch.iter().map(length))).1;
    }
    println!(
        "| engine | preparation, ms | µs per way | times polyanya's speed | ways that differ from polyanya's |"
    );
    println!("|---|--:|--:|--:|--:|");
    for (name, engine, preparation) in [
        ("polyanya", 2, polyanya_seconds),
        ("Muster", 0, build_seconds),
        ("Muster, with landmarks", 1, build_seconds + landmark_seconds),
    ] {
        let differs = |(a, b): &(&Option<f64>, &Option<f64>)| {
            a.zip(**b).is_none_or(|(a, b)| (a - b).abs() > 0.01)
        };
        let different = lengths[engine].iter().zip(&lengths[2]).filter(differs).count();
        let (each, ratio) =
            (1e6 * seconds[engine] / queries.len() as f64, seconds[2] / seconds[engine]);
        println!(
            "| {name} | {:.0} | {each:.0} | {ratio:.1} | {different} of {} |",
            1e3 * preparation,
            queries.len()
        );
    }
    Ok(())
}
