//! What all poses of a model share: its triangles, texture coordinates and materials.

use muster_shot::model::{Character, Model, SkinnedPrimitive, Submesh};
use serde_json::Value;

use crate::colours::trim_material;

/// A model's surface. Its vertices are those of [`Model::vertices`].
#[derive(Debug, Default)]
pub struct Surface<'a> {
    /// One for each material.
    pub parts: Vec<Part<'a>>,
    /// For each of a character's vertices, where it lies in its texture, with v upwards.
    pub uvs: Vec<[f32; 2]>,
    /// For each of a character's vertices its part, position, normal and strongest joint. Vertices
    /// that agree in these differ only in their texture coordinates.
    pub identities: Vec<[f32; 8]>,
}

/// The triangles of one material.
#[derive(Debug)]
pub struct Part<'a> {
    /// Indices of vertices.
    pub triangles: Vec<[u32; 3]>,
    /// As in glTF; null for the agent's colour.
    pub material: Value,
    /// The image file of the material's base colour.
    pub image: Option<&'a [u8]>,
}

impl<'a> Surface<'a> {
    /// The surface of a model's character, or else of its figure.
    pub fn of(model: &'a Model) -> Self {
        let mut surface = Self::default();
        for (number, submesh) in model.submeshes().into_iter().enumerate() {
            let Submesh { triangles, first_vertex, is_trim } = submesh;
            let triangles =
                triangles.iter().map(|it| it.map(|corner| corner + first_vertex as u32));
            let material = if is_trim { trim_material() } else { Value::Null };
            surface.parts.push(Part { triangles: triangles.collect(), material, image: None });
            if let Some(character) = &model.character {
                surface.dress(character, number);
            }
        }
        surface
    }

    fn dress(&mut self, character: &'a Character, number: usize) {
        let (primitive, part) = (&character.primitives[number], &mut self.parts[number]);
        part.material = primitive.material.map(|it| character.materials[it].clone()).into();
        let texture = part.material["pbrMetallicRoughness"]["baseColorTexture"]["index"].as_u64();
        let texture = texture.and_then(|index| character.textures.get(index as usize));
        part.image = texture.map(|texture| &texture.image[..]);
        let (uvs, normals) = (attribute(primitive, "TEXCOORD_0"), attribute(primitive, "NORMAL"));
        for (k, (&[x, y, z], joints)) in
            primitive.positions.iter().zip(&primitive.joints).enumerate()
        {
            let [u, v] = uvs.get(k).copied().unwrap_or([0.0; 2]);
            let [a, b, c] = normals.get(k).copied().unwrap_or([0.0; 3]);
            self.uvs.push([u, 1.0 - v]);
            self.identities.push([number as f32, x, y, z, a, b, c, joints[0].into()]);
        }
    }
}

fn attribute<'a, const N: usize>(primitive: &'a SkinnedPrimitive, name: &str) -> &'a [[f32; N]] {
    let found = primitive.attributes.iter().find(|(own, _)| own == name);
    found.map_or(&[], |(_, numbers)| numbers.as_chunks().0)
}
