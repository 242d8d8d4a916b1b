//! The stage's materials.

use std::collections::BTreeSet;
use std::io::{self, Write};

use muster_shot::ShotInfo;

use super::text::PrimNames;
use crate::colours::{self, linear};

/// One of the stage's materials.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum UsdMaterial {
    Ground,
    Obstacle,
    Trim,
    /// A group's index, and a colour that members of it have.
    Group(u32, u32),
}

impl UsdMaterial {
    fn name_and_colour(self, shot: &ShotInfo) -> (String, String) {
        let (name, colour) = match self {
            Self::Ground => ("ground".into(), colours::GROUND),
            Self::Obstacle => ("obstacle".into(), colours::OBSTACLE),
            Self::Trim => ("trim".into(), colours::TRIM),
            Self::Group(group, colour) => {
                let mut label = format!("group{group} {}", shot.group_name(group));
                if colour != shot.group_colour(group) {
                    label += &format!(" {colour:06X}");
                }
                (PrimNames::default().unique(&label), colour)
            }
        };
        let [red, green, blue] = linear(colour);
        (name, format!("({red:.4}, {green:.4}, {blue:.4})"))
    }
}

/// Binds a material to a mesh, and sets the display colour for viewers that ignore materials.
pub(super) fn bind_material(
    indent: &str,
    material: UsdMaterial,
    shot: &ShotInfo,
    sink: &mut dyn Write,
) -> io::Result<()> {
    let (name, colour) = material.name_and_colour(shot);
    writeln!(sink, "{indent}rel material:binding = </Shot/Materials/{name}>")?;
    writeln!(sink, "{indent}color3f[] primvars:displayColor = [{colour}]")
}

/// Writes the scenery's materials, and those of the groups.
pub(super) fn write(
    shot: &ShotInfo,
    groups: impl Iterator<Item = UsdMaterial>,
    sink: &mut dyn Write,
) -> io::Result<()> {
    let groups: BTreeSet<UsdMaterial> = groups.collect();
    writeln!(sink, "    def Scope \"Materials\"\n    {{")?;
    for material in
        [UsdMaterial::Ground, UsdMaterial::Obstacle, UsdMaterial::Trim].into_iter().chain(groups)
    {
        let (name, colour) = material.name_and_colour(shot);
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
