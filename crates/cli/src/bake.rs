//! `muster bake`.

use std::path::PathBuf;

use clap::Args;
use muster_export::{NavMeshPlot, write_obj};
use muster_nav::Point;

use crate::error::CliError;
use crate::file_names::format_of;
use crate::ground_args::GroundArgs;
use crate::output::OutputFile;
use crate::terminal::{pluralise, print_status};

#[derive(Args)]
pub struct BakeArgs {
    #[command(flatten)]
    ground_args: GroundArgs,
    /// A file to write: .obj, .png, or for a level .navmesh, which loads without baking
    #[arg(short, long = "output", value_name = "FILE", required = true)]
    outputs: Vec<PathBuf>,
}

#[derive(Clone, Copy, PartialEq)]
enum BakeFormat {
    Obj,
    Png,
    NavMesh,
}

const FORMATS: [(BakeFormat, &str); 3] =
    [(BakeFormat::Obj, "obj"), (BakeFormat::Png, "png"), (BakeFormat::NavMesh, "navmesh")];

pub fn bake(BakeArgs { ground_args, outputs: paths }: &BakeArgs) -> Result<(), CliError> {
    let (body, (mut survey, inputs)) = (ground_args.body()?, ground_args.open()?);
    let mut outputs = Vec::new();
    for path in paths {
        outputs.push((format_of(path, &FORMATS)?, OutputFile::create(path, &inputs)?));
    }
    let level = survey.shot_info.level.clone();
    if level.is_none() && outputs.iter().any(|(format, _)| *format == BakeFormat::NavMesh) {
        return Err(ground_args
            .fault("this is not a 3D level, and needs no baking to load", "write an .obj or a .png")
            .into());
    }
    let mesh = survey.terrain.mesh(body).map_err(|invalid| ground_args.input_fault(&invalid))?;
    let is_vast = mesh.is_vast();
    if is_vast && outputs.iter().any(|(format, _)| *format != BakeFormat::NavMesh) {
        let cause = "this level is too large to bake whole, and is baked only where agents come";
        return Err(ground_args.fault(cause, "write a .navmesh, or cut it down").into());
    }
    let mesh: Vec<Vec<Point>> = mesh.polygons().collect();
    if mesh.is_empty() {
        return Err(ground_args
            .fault(
                "this body can stand nowhere here",
                "check its size, and a level's scale and the axis that is up",
            )
            .into());
    }
    // A level's mesh keeps the level's coordinates. Other meshes get y up, as is usual in OBJ
    // files.
    let obj_vertex = |&point: &Point| {
        survey.numbers(point).try_into().ok().filter(|_| survey.is_level_file()).unwrap_or([
            point.x(),
            point.z().unwrap_or(0.0),
            -point.y(),
        ])
    };
    for (format, output) in &mut outputs {
        output.write(|sink| match format {
            BakeFormat::Obj => write_obj(
                "navmesh",
                mesh.iter().map(|polygon| polygon.iter().map(obj_vertex).collect()),
                sink,
            ),
            BakeFormat::Png => NavMeshPlot {
                shot: &survey.shot_info,
                mesh: &mesh,
                visited: &mesh,
                route: &[],
                is_found: false,
            }
            .write(ground_args.width, sink),
            BakeFormat::NavMesh => {
                level.iter().try_for_each(|level| sink.write_all(&level.to_bytes()))
            }
        })?;
    }
    OutputFile::commit_all(outputs.into_iter().map(|(_, output)| output))?;
    let names: Vec<String> = paths.iter().map(|path| path.display().to_string()).collect();
    let content = match is_vast {
        true => "only triangles, as so large a level is baked where agents come".to_owned(),
        false => pluralise(mesh.len() as u64, "polygon"),
    };
    print_status(&format!("wrote {}: {content}", names.join(", ")));
    Ok(())
}
