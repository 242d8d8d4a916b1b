//! The stage's materials.

use std::collections::BTreeSet;
use std::io::{self, Write};

use muster_shot::ShotInfo;

use super::text::Names;
use crate::colours::{self, linear};

/// One of the stage's materials.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Paint {
    Ground,
    Obstacle,
    Trim,
    Group(u32),
}

impl Paint {
    fn name_and_colour(self, set: &ShotInfo) -> (String, String) {
        let (name, colour) = match self {
            Self::Ground => ("ground".into(), colours::GROUND),
            Self::Obstacle => ("obstacle".into(), colours::OBSTACLE),
            Self::Trim => ("trim".into(), colours::TRIM),
            Self::Group(group) => (
                Names::default().of(&format!("group{group} {}", set.group_name(group))),
                set.group_colour(group),
            ),
        };
        let [red, green, blue] = linear(colour);
        (name, format!("({red:.4}, {green:.4}, {blue:.4})"))
    }
}

/// Gives a mesh its material, and its colour for viewers that show none.
pub(super) fn paint(
    indent: &str,
    paint: Paint,
    set: &ShotInfo,
    sink: &mut dyn Write,
) -> io::Result<()> {
    let (name, colour) = paint.name_and_colour(set);
    writeln!(sink, "{indent}rel material:binding = </Shot/Materials/{name}>")?;
    writeln!(sink, "{indent}color3f[] primvars:displayColor = [{colour}]")
}

/// The set's materials, and those of these groups.
pub(super) fn write(
    set: &ShotInfo,
    groups: impl Iterator<Item = u32>,
    sink: &mut dyn Write,
) -> io::Result<()> {
    let groups: BTreeSet<Paint> = groups.map(Paint::Group).collect();
    writeln!(sink, "    def Scope \"Materials\"\n    {{")?;
    for paint in [Paint::Ground, Paint::Obstacle, Paint::Trim].into_iter().chain(groups) {
        let (name, colour) = paint.name_and_colour(set);
        writeln!(
            sink,
            r#"        def Material "{name}"
        {{
            token outputs:surface.connect = </Shot/Materials/{name}/surface.outputs:surface>
            def Shader "surface"
            {{
                uniform token info:id = "UsdPreviewSurface"
                color3f inputs:diffuseColor = {colour}
                float inputs:roughness = 0.85
                token outputs:surface
            }}
        }}"#
        )?;
    }
    writeln!(sink, "    }}")
}
