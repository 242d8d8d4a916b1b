//! A skinned mesh and its blend shapes.

use std::io::{self, Write};

use glam::{DVec3, Vec3};
use muster_shot::model::SkinnedPrimitive;

use super::shaders::uv_primvar;
use crate::usd::text::{self, ValueFormat};

const INDENT: &str = "                ";
const PER_VERTEX: &str = "interpolation = \"vertex\"";

/// `root` is the path of the character, and `material` that of the mesh's own material.
pub(super) fn write(
    primitive: &SkinnedPrimitive,
    root: &str,
    number: usize,
    material: Option<&str>,
    sink: &mut dyn Write,
) -> io::Result<()> {
    let schemas = r#"prepend apiSchemas = ["MaterialBindingAPI", "SkelBindingAPI"]"#;
    writeln!(sink, "            def Mesh \"part{number}\" ({schemas})\n            {{")?;
    writeln!(sink, "{INDENT}rel skel:skeleton = <{root}/skeleton>")?;
    if let Some(material) = material {
        writeln!(sink, "{INDENT}rel material:binding = <{material}>")?;
    }
    let points: Vec<DVec3> = primitive.positions.iter().map(|&it| Vec3::from(it).into()).collect();
    text::write_faces(INDENT, &primitive.triangles, sink)?;
    text::write_points_with(6, INDENT, &points, sink)?;
    write_attributes(primitive, sink)?;
    write_influences(primitive, sink)?;
    write_blend_shapes(primitive, &format!("{root}/part{number}"), sink)?;
    writeln!(sink, "            }}")
}

fn write_array(
    declaration: &str,
    format: ValueFormat,
    numbers: impl IntoIterator<Item = f32>,
    metadata: &str,
    sink: &mut dyn Write,
) -> io::Result<()> {
    write!(sink, "{INDENT}{declaration} = ")?;
    format.write(numbers.into_iter().map(f64::from), sink)?;
    writeln!(sink, " ({metadata})")
}

fn write_attributes(primitive: &SkinnedPrimitive, sink: &mut dyn Write) -> io::Result<()> {
    for (name, numbers) in &primitive.attributes {
        let elements = numbers.chunks(numbers.len() / primitive.positions.len());
        let triples = elements.clone().flat_map(|element| element.iter().copied().take(3));
        if name == "NORMAL" {
            write_array("normal3f[] normals", ValueFormat::array(3, 4), triples, PER_VERTEX, sink)?;
        } else if name == "COLOR_0" {
            let declaration = "color3f[] primvars:displayColor";
            write_array(declaration, ValueFormat::array(3, 4), triples, PER_VERTEX, sink)?;
        } else if let Some(set) = name.strip_prefix("TEXCOORD_").and_then(|it| it.parse().ok()) {
            // An image's origin is at its top in glTF, and at its bottom in USD.
            let flipped = elements.flat_map(|uv| [uv[0], 1.0 - uv[1]]);
            let declaration = format!("texCoord2f[] primvars:{}", uv_primvar(set));
            write_array(&declaration, ValueFormat::array(2, 5), flipped, PER_VERTEX, sink)?;
        }
    }
    Ok(())
}

fn write_influences(primitive: &SkinnedPrimitive, sink: &mut dyn Write) -> io::Result<()> {
    let metadata = format!("elementSize = 4; {PER_VERTEX}");
    let joints = primitive.joints.as_flattened().iter().map(|&joint| joint.into());
    let weights = primitive.weights.as_flattened().iter().copied();
    let identity = "((1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 1, 0), (0, 0, 0, 1))";
    writeln!(sink, "{INDENT}matrix4d primvars:skel:geomBindTransform = {identity}")?;
    write_array(
        "int[] primvars:skel:jointIndices",
        ValueFormat::INTEGERS,
        joints,
        &metadata,
        sink,
    )?;
    let format = ValueFormat::array(1, 6);
    write_array("float[] primvars:skel:jointWeights", format, weights, &metadata, sink)
}

/// A blend shape is named by its weight's index.
pub(super) fn blend_shape_names(weights: impl Iterator<Item = usize>) -> String {
    weights.map(|weight| format!("\"shape{weight}\"")).collect::<Vec<_>>().join(", ")
}

fn write_blend_shapes(
    primitive: &SkinnedPrimitive,
    path: &str,
    sink: &mut dyn Write,
) -> io::Result<()> {
    if primitive.targets.is_empty() {
        return Ok(());
    }
    let weights = primitive.targets.iter().map(|target| target.weight);
    let paths: Vec<String> = weights.clone().map(|it| format!("<{path}/shape{it}>")).collect();
    writeln!(sink, "{INDENT}uniform token[] skel:blendShapes = [{}]", blend_shape_names(weights))?;
    writeln!(sink, "{INDENT}rel skel:blendShapeTargets = [{}]", paths.join(", "))?;
    for target in &primitive.targets {
        writeln!(sink, "{INDENT}def BlendShape \"shape{}\"\n{INDENT}{{", target.weight)?;
        let arrays = [("offsets", &target.positions), ("normalOffsets", &target.normals)];
        for (name, offsets) in arrays.into_iter().filter(|(_, offsets)| !offsets.is_empty()) {
            let numbers = offsets.as_flattened().iter().map(|&number| number.into());
            let declaration = format!("{INDENT}    uniform vector3f[] {name}");
            ValueFormat::array(3, 6).assign(&declaration, numbers, sink)?;
        }
        writeln!(sink, "{INDENT}}}")?;
    }
    Ok(())
}
