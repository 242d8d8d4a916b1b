//! The ground and the obstacles.

use std::io::{self, Write};

use glam::DVec3;
use muster_shot::ShotInfo;

use super::INDENT;
use super::materials::{Paint, paint};
use super::text::{self, Form, Names, quoted};
use crate::Space;
use crate::action::Action;
use crate::solids::{self, Solid};

pub(super) fn write(
    set: &ShotInfo,
    action: Action,
    space: Space,
    sink: &mut dyn Write,
) -> io::Result<()> {
    let mut names = Names::default();
    writeln!(sink, "    def Xform \"Set\"\n    {{")?;
    for solid in solids::of(set, action.bounds) {
        let (name, label) = (names.of(&solid.name), quoted(&solid.name));
        write!(sink, "        def Mesh \"{name}\" (displayName = {label}; ")?;
        writeln!(sink, "prepend apiSchemas = [\"MaterialBindingAPI\"])\n        {{")?;
        let points: Vec<DVec3> =
            solid.points.iter().map(|&point| space.point(point - action.origin())).collect();
        text::faces(INDENT, &solid.triangles, sink)?;
        text::points(INDENT, &points, sink)?;
        write_normals(&solid, &points, sink)?;
        paint(INDENT, if solid.is_ground { Paint::Ground } else { Paint::Obstacle }, set, sink)?;
        write_presence(&solid, set, sink)?;
        writeln!(sink, "        }}")?;
    }
    writeln!(sink, "    }}")
}

/// Without them, Blender rounds a box's edges.
fn write_normals(solid: &Solid, points: &[DVec3], sink: &mut dyn Write) -> io::Result<()> {
    let normals = solid.triangles.iter().flat_map(|triangle| {
        let [a, b, c] = triangle.map(|corner| points[corner as usize]);
        [(b - a).cross(c - a).normalize_or(DVec3::Z).to_array(); 3]
    });
    write!(sink, "{INDENT}normal3f[] normals = ")?;
    Form::array(3, 3).write(normals.flatten(), sink)?;
    writeln!(sink, " (interpolation = \"faceVarying\")")
}

/// Blender does not play `visibility`, so what is hidden also has a size of 0.
fn write_presence(solid: &Solid, set: &ShotInfo, sink: &mut dyn Write) -> io::Result<()> {
    let [from, until] = solid.frames;
    let is_within =
        |&(frame, _): &(u64, bool)| set.first_frame < frame && frame <= set.last_frame();
    let (mut states, mut scales) = (Vec::new(), Vec::new());
    for (frame, appears) in [(from, true), (until, false)].into_iter().filter(is_within) {
        for (time, stands) in [(frame as f64 - 0.501, !appears), (frame as f64 - 0.5, appears)] {
            let (state, scale) = if stands { ("inherited", 1) } else { ("invisible", 0) };
            states.push(format!("{time:.3}: \"{state}\""));
            scales.push(format!("{time:.3}: ({scale}, {scale}, {scale})"));
        }
    }
    if states.is_empty() {
        return Ok(());
    }
    writeln!(sink, "{INDENT}token visibility.timeSamples = {{ {} }}", states.join(", "))?;
    writeln!(sink, "{INDENT}float3 xformOp:scale.timeSamples = {{ {} }}", scales.join(", "))?;
    writeln!(sink, "{INDENT}uniform token[] xformOpOrder = [\"xformOp:scale\"]")
}
