//! A character's glTF materials as `UsdPreviewSurface`, and the files of their textures.

use std::collections::BTreeSet;
use std::io::{self, Write};

use glam::{DVec2, DVec4};
use muster_shot::ShotInfo;
use muster_shot::model::{Character, Texture};
use serde_json::Value;

use crate::ExportOptions;
use crate::usd::text::PrimNames;

const INDENT: &str = "                    ";
const CLAMP_TO_EDGE: u64 = 33071;
const MIRRORED_REPEAT: u64 = 33648;

/// The name and the bytes of each image that a USD shot with skeletons expects in
/// [`ExportOptions::texture_folder`].
pub fn usd_textures(shot: &ShotInfo) -> impl Iterator<Item = (String, &[u8])> {
    (0..).zip(&shot.models).flat_map(|(model, it)| {
        let textures = it.character.iter().flat_map(|character| &character.textures).enumerate();
        textures.map(move |(index, texture)| (file_name(model, index, texture), &texture.image[..]))
    })
}

fn file_name(model: u32, index: usize, texture: &Texture) -> String {
    let kind = texture.media_type.trim_start_matches("image/");
    format!("model{model}_{index}.{}", if kind == "jpeg" { "jpg" } else { kind })
}

pub(super) fn uv_primvar(set: u64) -> String {
    if set == 0 { "st".into() } else { format!("st{set}") }
}

/// Writes the materials under the character at `root`, and returns their paths.
pub(super) fn write(
    character: &Character,
    root: &str,
    model: u32,
    options: &ExportOptions,
    sink: &mut dyn Write,
) -> io::Result<Vec<String>> {
    let (mut names, mut paths) = (PrimNames::default(), Vec::new());
    writeln!(sink, "            def Scope \"Materials\"\n            {{")?;
    for (index, material) in character.materials.iter().enumerate() {
        let name = names.unique(material["name"].as_str().unwrap_or("material"));
        let path = paths.push_mut(format!("{root}/Materials/{name}"));
        let mut users = character.primitives.iter().filter(|it| it.material == Some(index));
        let has_colours = users.all(|it| it.attributes.iter().any(|(name, _)| name == "COLOR_0"));
        let (inputs, nodes, uv_sets) = Default::default();
        let folder = &options.texture_folder;
        let mut network = Network { character, model, folder, path, inputs, nodes, uv_sets };
        network.add_surface(material, has_colours);
        writeln!(sink, "                def Material \"{name}\"\n                {{")?;
        writeln!(sink, "{INDENT}token outputs:surface.connect = <{path}/surface.outputs:surface>")?;
        writeln!(sink, "{}                }}", network.nodes)?;
    }
    writeln!(sink, "            }}")?;
    Ok(paths)
}

/// The shaders of one material.
struct Network<'a> {
    character: &'a Character,
    model: u32,
    folder: &'a str,
    path: &'a str,
    /// The lines of the surface.
    inputs: Vec<String>,
    nodes: String,
    uv_sets: BTreeSet<u64>,
}

/// A list of numbers that may be short, or missing.
fn vector(value: &Value, default: DVec4) -> DVec4 {
    DVec4::from(std::array::from_fn(|k| value[k].as_f64().unwrap_or(default[k])))
}

fn tuple(numbers: &[f64]) -> String {
    let numbers: Vec<String> = numbers.iter().map(|&it| (it as f32).to_string()).collect();
    format!("({})", numbers.join(", "))
}

impl Network<'_> {
    fn add_surface(&mut self, material: &Value, has_vertex_colours: bool) {
        let pbr = &material["pbrMetallicRoughness"];
        self.add_base_colour(material, has_vertex_colours);
        let [metallic, roughness] =
            ["metallicFactor", "roughnessFactor"].map(|key| pbr[key].as_f64().unwrap_or(1.0));
        let scale = DVec4::new(1.0, roughness, metallic, 1.0);
        let texture = self.add_texture("finish", &pbr["metallicRoughnessTexture"], scale, 0.0);
        self.input("float inputs:metallic", texture.map(|it| [it, "b"]), metallic);
        self.input("float inputs:roughness", texture.map(|it| [it, "g"]), roughness);
        let glow = vector(&material["emissiveFactor"], DVec4::W);
        let texture = self.add_texture("glow", &material["emissiveTexture"], glow, 0.0);
        let declaration = "color3f inputs:emissiveColor";
        self.input(declaration, texture.map(|it| [it, "rgb"]), tuple(&glow.to_array()[..3]));
        let scale = DVec4::new(2.0, 2.0, 2.0, 1.0);
        if let Some(texture) = self.add_texture("bumps", &material["normalTexture"], scale, -1.0) {
            self.input("normal3f inputs:normal", Some([texture, "rgb"]), "");
        }
        if let Some(it) = self.add_texture("shade", &material["occlusionTexture"], DVec4::ONE, 0.0)
        {
            self.input("float inputs:occlusion", Some([it, "r"]), "");
        }
        for set in std::mem::take(&mut self.uv_sets) {
            self.add_primvar_reader(&uv_primvar(set), "float2");
        }
        let mut lines = std::mem::take(&mut self.inputs);
        lines.push("token outputs:surface".into());
        self.add_node("surface", "UsdPreviewSurface", &lines);
    }

    fn add_base_colour(&mut self, material: &Value, has_vertex_colours: bool) {
        let pbr = &material["pbrMetallicRoughness"];
        let colour = vector(&pbr["baseColorFactor"], DVec4::ONE);
        let texture = self.add_texture("colour", &pbr["baseColorTexture"], colour, 0.0);
        let mut source = texture.map(|it| [it, "rgb"]);
        // A preview surface cannot multiply, so the vertices' colours show only on plain white.
        if source.is_none() && has_vertex_colours && colour.truncate().min_element() == 1.0 {
            self.add_primvar_reader("displayColor", "float3");
            source = Some(["displayColor", "result"]);
        }
        self.input("color3f inputs:diffuseColor", source, tuple(&colour.to_array()[..3]));
        if material["alphaMode"] == "MASK" || material["alphaMode"] == "BLEND" {
            self.input("float inputs:opacity", texture.map(|it| [it, "a"]), colour.w);
        }
        if material["alphaMode"] == "MASK" {
            let cutoff = material["alphaCutoff"].as_f64().unwrap_or(0.5);
            self.input("float inputs:opacityThreshold", None, cutoff);
        }
    }

    /// Connects an input of the surface to a node's output, or else gives it this value.
    fn input(&mut self, declaration: &str, source: Option<[&str; 2]>, value: impl ToString) {
        self.inputs.push(match source {
            Some([node, output]) => {
                format!("{declaration}.connect = <{}/{node}.outputs:{output}>", self.path)
            }
            None => format!("{declaration} = {}", value.to_string()),
        });
    }

    /// Returns the node's name, if the material has this texture.
    fn add_texture<'n>(
        &mut self,
        name: &'n str,
        usage: &Value,
        scale: DVec4,
        bias: f64,
    ) -> Option<&'n str> {
        let index = usage["index"].as_u64()? as usize;
        let texture = self.character.textures.get(index)?;
        let wrap = |key: &str| match texture.sampler[key].as_u64() {
            Some(CLAMP_TO_EDGE) => "clamp",
            Some(MIRRORED_REPEAT) => "mirror",
            _ => "repeat",
        };
        let file = format!("./{}/{}", self.folder, file_name(self.model, index, texture));
        let space = if matches!(name, "colour" | "glow") { "sRGB" } else { "raw" };
        let coordinates = self.add_coordinates(name, usage);
        let lines = [
            format!("asset inputs:file = @@@{file}@@@"),
            format!("float2 inputs:st.connect = <{}/{coordinates}.outputs:result>", self.path),
            format!("token inputs:sourceColorSpace = \"{space}\""),
            format!("token inputs:wrapS = \"{}\"", wrap("wrapS")),
            format!("token inputs:wrapT = \"{}\"", wrap("wrapT")),
            format!("float4 inputs:scale = {}", tuple(&scale.to_array())),
            format!("float4 inputs:bias = {}", tuple(&[bias, bias, bias, 0.0])),
            "float3 outputs:rgb".into(),
        ];
        let channels = ["r", "g", "b", "a"].map(|channel| format!("float outputs:{channel}"));
        self.add_node(name, "UsdUVTexture", &[&lines[..], &channels].concat());
        Some(name)
    }

    /// Returns the name of the node that gives a texture its coordinates.
    fn add_coordinates(&mut self, texture: &str, usage: &Value) -> String {
        let transform = &usage["extensions"]["KHR_texture_transform"];
        let set = transform["texCoord"].as_u64().or(usage["texCoord"].as_u64()).unwrap_or(0);
        self.uv_sets.insert(set);
        if transform.is_null() {
            return uv_primvar(set);
        }
        let [scale, offset] = [("scale", DVec4::ONE), ("offset", DVec4::ZERO)]
            .map(|(key, default)| vector(&transform[key], default).truncate().truncate());
        let angle = transform["rotation"].as_f64().unwrap_or(0.0);
        // The same mapping, for coordinates whose v runs the other way.
        let (sine, cosine) = libm::sincos(angle);
        let shift = DVec2::new(offset.x + scale.y * sine, 1.0 - offset.y - scale.y * cosine);
        let lines = [
            format!(
                "float2 inputs:in.connect = <{}/{}.outputs:result>",
                self.path,
                uv_primvar(set)
            ),
            format!("float inputs:rotation = {}", angle.to_degrees() as f32),
            format!("float2 inputs:scale = {}", tuple(&scale.to_array())),
            format!("float2 inputs:translation = {}", tuple(&shift.to_array())),
            "float2 outputs:result".into(),
        ];
        let name = format!("{texture}_mapping");
        self.add_node(&name, "UsdTransform2d", &lines);
        name
    }

    fn add_primvar_reader(&mut self, primvar: &str, kind: &str) {
        let lines =
            [format!("string inputs:varname = \"{primvar}\""), format!("{kind} outputs:result")];
        self.add_node(primvar, &format!("UsdPrimvarReader_{kind}"), &lines);
    }

    fn add_node(&mut self, name: &str, id: &str, lines: &[String]) {
        self.nodes += &format!("{INDENT}def Shader \"{name}\"\n{INDENT}{{\n");
        for line in [format!("uniform token info:id = \"{id}\"")].iter().chain(lines) {
            self.nodes += &format!("{INDENT}    {line}\n");
        }
        self.nodes += &format!("{INDENT}}}\n");
    }
}
