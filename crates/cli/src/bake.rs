//! `muster bake`.

use std::path::PathBuf;

use clap::Args;
use muster_export::{Chart, write_obj};
use muster_nav::Point;

use crate::failure::Failure;
use crate::names::format_of;
use crate::output::Output;
use crate::site::Site;
use crate::terminal::{counted, say};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    site: Site,
    /// A file to write: .obj, .png, or for a level .navmesh, which loads without baking
    #[arg(short, long = "output", value_name = "FILE", required = true)]
    outputs: Vec<PathBuf>,
}

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Obj,
    Png,
    Baked,
}

const FORMATS: [(Format, &str); 3] =
    [(Format::Obj, "obj"), (Format::Png, "png"), (Format::Baked, "navmesh")];

pub fn bake(Arguments { site, outputs: paths }: &Arguments) -> Result<(), Failure> {
    let (body, (mut survey, inputs)) = (site.body()?, site.open()?);
    let mut outputs = Vec::new();
    for path in paths {
        outputs.push((format_of(path, &FORMATS)?, Output::start(path, &inputs)?));
    }
    let level = survey.set.level.clone();
    if level.is_none() && outputs.iter().any(|(format, _)| *format == Format::Baked) {
        return Err(site
            .fault("this is not a 3D level, and needs no baking to load", "write an .obj or a .png")
            .into());
    }
    let mesh: Vec<Vec<Point>> =
        survey.terrain.mesh(body).map_err(|invalid| site.blame(&invalid))?.polygons().collect();
    if mesh.is_empty() {
        return Err(site
            .fault(
                "this body can stand nowhere here",
                "check its size, and a level's scale and the axis that is up",
            )
            .into());
    }
    // A level's mesh lies in the level's own coordinates. All others get y up, as OBJ files mostly have.
    let corner = |&point: &Point| {
        survey.numbers(point).try_into().ok().filter(|_| survey.is_level_file()).unwrap_or([
            point.x(),
            point.z().unwrap_or(0.0),
            -point.y(),
        ])
    };
    for (format, output) in &mut outputs {
        output.write(|sink| match format {
            Format::Obj => write_obj(
                "navmesh",
                mesh.iter().map(|polygon| polygon.iter().map(corner).collect()),
                sink,
            ),
            Format::Png => {
                Chart { set: &survey.set, mesh: &mesh, visited: &mesh, route: &[], is_found: false }
                    .write(site.width, sink)
            }
            Format::Baked => level.iter().try_for_each(|level| sink.write_all(&level.to_bytes())),
        })?;
    }
    Output::put_in_place(outputs.into_iter().map(|(_, output)| output))?;
    let names: Vec<String> = paths.iter().map(|path| path.display().to_string()).collect();
    say(&format!("wrote {}: {}", names.join(", "), counted(mesh.len() as u64, "polygon")));
    Ok(())
}
