//! The ground and the obstacles.

use std::io::{self, Write};

use glam::DVec3;
use muster_shot::ShotInfo;

use super::INDENT;
use super::materials::{UsdMaterial, bind_material};
use super::text::{self, PrimNames, ValueFormat, quoted};
use crate::CoordinateSystem;
use crate::bounds::ShotBounds;
use crate::scenery_meshes::{self, SceneryMesh};

pub(super) fn write(
    shot: &ShotInfo,
    extent: ShotBounds,
    space: CoordinateSystem,
    sink: &mut dyn Write,
) -> io::Result<()> {
    let mut names = PrimNames::default();
    writeln!(sink, "    def Xform \"Set\"\n    {{")?;
    for mesh in scenery_meshes::build(shot, extent.bounds) {
        let (name, label) = (names.unique(&mesh.name), quoted(&mesh.name));
        write!(sink, "        def Mesh \"{name}\" (displayName = {label}; ")?;
        writeln!(sink, "prepend apiSchemas = [\"MaterialBindingAPI\"])\n        {{")?;
        let points: Vec<DVec3> =
            mesh.points.iter().map(|&point| space.point(point - extent.origin())).collect();
        text::write_faces(INDENT, &mesh.triangles, sink)?;
        text::write_points(INDENT, &points, sink)?;
        write_normals(&mesh, &points, sink)?;
        bind_material(
            INDENT,
            if mesh.is_ground { UsdMaterial::Ground } else { UsdMaterial::Obstacle },
            shot,
            sink,
        )?;
        if text::write_visibility(INDENT, &[mesh.frames], 1.0, shot, sink)? {
            writeln!(sink, "{INDENT}uniform token[] xformOpOrder = [\"xformOp:scale\"]")?;
        }
        writeln!(sink, "        }}")?;
    }
    writeln!(sink, "    }}")
}

/// Without normals, Blender smooths a box's edges.
fn write_normals(mesh: &SceneryMesh, points: &[DVec3], sink: &mut dyn Write) -> io::Result<()> {
    let normals = mesh.triangles.iter().flat_map(|triangle| {
        let [a, b, c] = triangle.map(|corner| points[corner as usize]);
        [(b - a).cross(c - a).normalize_or(DVec3::Z).to_array(); 3]
    });
    write!(sink, "{INDENT}normal3f[] normals = ")?;
    ValueFormat::array(3, 3).write(normals.flatten(), sink)?;
    writeln!(sink, " (interpolation = \"faceVarying\")")
}
