//! Shortest ways on Aurora, against the polyanya crate on the mesh that is published for it.

use std::path::Path;

use muster_nav::{Body, Method};
use muster_scene::{Folder, Survey};
use polyanya::PolyanyaFile;

use crate::{Outcome, timed};

/// The engines take turns, this many queries at a time, so that the machine's moods fall on all.
const BATCH: usize = 50;

pub fn print(data: &Path) -> Outcome<()> {
    let queries = Survey::queries("anyangle/aurora.euclid.tsv", &Folder::new(data))?;
    let file = PolyanyaFile::from_bytes(&std::fs::read(data.join("anyangle/aurora.mesh"))?);
    let (theirs, baking) = timed(|| polyanya::Mesh::try_from(file));
    let (theirs, survey, point) =
        (theirs?, super::survey(data, "movingai/Aurora.map")?, Body::new(0.0, 1.8)?);
    let mut plain = survey.terrain.clone();
    let ((), building) = timed(|| drop(plain.mesh(point)));
    let mut marked = plain.clone();
    let (marked, marking) = timed(|| marked.mesh_with_landmarks(point));
    let meshes = [plain.mesh(point)?, marked?];

    let (mut seconds, mut lengths) = ([0.0; 3], [Vec::new(), Vec::new(), Vec::new()]);
    for (batch, engine) in
        queries.chunks(BATCH).flat_map(|batch| (0..3).map(move |engine| (batch, engine)))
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
        ("polyanya", 2, baking),
        ("Muster", 0, building),
        ("Muster, with landmarks", 1, building + marking),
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
