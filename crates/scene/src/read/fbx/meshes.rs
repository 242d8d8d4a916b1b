//! An FBX file's meshes, with their skins and blend shapes.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use ufbx::{BlendChannel, Matrix, Mesh, MeshPart, Node, SkinDeformer};

use super::{Document, xyz};

pub(super) struct Meshes {
    /// Whether normals, texture coordinates and materials are wanted.
    has_looks: bool,
    /// The document's mesh for each mesh of the file and list of materials.
    indices: BTreeMap<(u32, Vec<u32>), usize>,
}

/// The blend channels of a mesh, in the order of its morph targets.
pub(super) fn blend_channels(mesh: &Mesh) -> impl Iterator<Item = &BlendChannel> {
    mesh.blend_deformers.iter().flat_map(|deformer| &deformer.channels)
}

fn skin_of(mesh: &Mesh) -> Option<&SkinDeformer> {
    mesh.skin_deformers.first().map(|skin| &**skin)
}

impl Meshes {
    pub fn new(has_looks: bool) -> Self {
        Self { has_looks, indices: BTreeMap::new() }
    }

    /// Gives a node's entry the mesh and the skin that the node shows.
    pub fn attach(
        &mut self,
        node: &Node,
        entry: &mut Value,
        document: &mut Document,
    ) -> Result<(), String> {
        let Some(mesh) = node.mesh.as_ref().filter(|mesh| node.visible && mesh.num_triangles > 0)
        else {
            return Ok(());
        };
        let materials = node.materials.iter().filter(|_| self.has_looks);
        let key = (mesh.element.typed_id, materials.map(|it| it.element.typed_id).collect());
        let index = match self.indices.get(&key) {
            Some(&index) => index,
            None => self.add_mesh(mesh, &key.1, document)?,
        };
        self.indices.insert(key, index);
        entry["mesh"] = index.into();
        if let Some(skin) = skin_of(mesh) {
            entry["skin"] = add_skin(node, skin, document)?.into();
        }
        Ok(())
    }

    fn add_mesh(
        &self,
        mesh: &Mesh,
        materials: &[u32],
        document: &mut Document,
    ) -> Result<usize, String> {
        let mut primitives = Vec::new();
        for part in mesh.material_parts.iter().filter(|part| part.num_triangles > 0) {
            let primitive = primitives.push_mut(self.primitive(mesh, part, document)?);
            primitive["material"] = materials.get(part.index as usize).copied().into();
        }
        let weights: Value = blend_channels(mesh).map(|channel| channel.weight).collect();
        Ok(document.add("meshes", json!({ "primitives": primitives, "weights": weights })))
    }

    fn primitive(
        &self,
        mesh: &Mesh,
        part: &MeshPart,
        document: &mut Document,
    ) -> Result<Value, String> {
        let (corners, indices) = self.weld(mesh, part);
        let vertices = || corners.iter().map(|&corner| mesh.vertex_indices[corner] as usize);
        let positions = corners.iter().map(|&corner| xyz(mesh.vertex_position[corner]));
        let mut attributes = json!({ "POSITION": document.add_floats(positions)? });
        if self.has_looks && mesh.vertex_normal.exists {
            let normals = corners.iter().map(|&corner| xyz(mesh.vertex_normal[corner]));
            attributes["NORMAL"] = document.add_floats(normals)?.into();
        }
        if self.has_looks && mesh.vertex_uv.exists {
            // An image's origin is at its bottom in FBX, and at its top in glTF.
            let flipped = corners.iter().map(|&it| mesh.vertex_uv[it]).map(|uv| [uv.x, 1.0 - uv.y]);
            attributes["TEXCOORD_0"] = document.add_floats(flipped)?.into();
        }
        if let Some(skin) = skin_of(mesh) {
            for (column, name) in ["JOINTS_0", "WEIGHTS_0"].into_iter().enumerate() {
                let values = vertices().map(|it| influences(skin, it).map(|pair| pair[column]));
                attributes[name] = document.add_floats(values)?.into();
            }
        }
        let mut targets = Vec::new();
        for channel in blend_channels(mesh) {
            let offset = |vertex| match &channel.target_shape {
                Some(shape) => xyz(ufbx::get_blend_shape_vertex_offset(shape, vertex)),
                None => [0.0; 3],
            };
            targets.push(json!({ "POSITION": document.add_floats(vertices().map(offset))? }));
        }
        let indices = document.add_indices(&indices)?;
        Ok(json!({ "attributes": attributes, "indices": indices, "targets": targets }))
    }

    /// The part's face corners that differ, and its triangles as indices among those.
    fn weld(&self, mesh: &Mesh, part: &MeshPart) -> (Vec<usize>, Vec<u32>) {
        let (mut corners, mut indices) = (Vec::new(), Vec::new());
        let (mut known, mut triangles) = (BTreeMap::new(), Vec::new());
        for &face in &part.face_indices {
            let count = ufbx::triangulate_face_vec(&mut triangles, mesh, mesh.faces[face as usize]);
            for corner in triangles.iter().take(3 * count as usize).map(|&it| it as usize) {
                let normal = (self.has_looks && mesh.vertex_normal.exists)
                    .then(|| xyz(mesh.vertex_normal[corner]).map(f64::to_bits));
                let uv = (self.has_looks && mesh.vertex_uv.exists)
                    .then(|| mesh.vertex_uv[corner])
                    .map(|uv| [uv.x, uv.y].map(f64::to_bits));
                let index = known.entry((mesh.vertex_indices[corner], normal, uv));
                indices.push(*index.or_insert_with(|| {
                    corners.push(corner);
                    corners.len() as u32 - 1
                }));
            }
        }
        (corners, indices)
    }
}

/// A vertex's four strongest joints, each with its weight. ufbx lists the strongest first. A vertex
/// that no bone moves follows the skin's last joint.
fn influences(skin: &SkinDeformer, vertex: usize) -> [[f64; 2]; 4] {
    let own = skin.vertices.get(vertex).and_then(|it| {
        skin.weights.get(it.weight_begin as usize..)?.get(..it.num_weights as usize)
    });
    match own.unwrap_or_default() {
        [] => [[skin.clusters.len() as f64, 1.0], [0.0; 2], [0.0; 2], [0.0; 2]],
        own => std::array::from_fn(|k| {
            own.get(k).map_or([0.0; 2], |it| [it.cluster_index.into(), it.weight])
        }),
    }
}

/// The joints are the skin's bones, and then the mesh's own node.
fn add_skin(node: &Node, skin: &SkinDeformer, document: &mut Document) -> Result<usize, String> {
    let bones = skin.clusters.iter().map(|cluster| cluster.bone_node.as_deref().unwrap_or(node));
    let joints: Value = bones.chain([node]).map(|joint| joint.element.typed_id).collect();
    let binds = skin.clusters.iter().map(|cluster| cluster.geometry_to_bone);
    let binds = document.add_floats(binds.chain([Matrix::identity()]).map(columns))?;
    Ok(document.add("skins", json!({ "joints": joints, "inverseBindMatrices": binds })))
}

#[rustfmt::skip]
fn columns(matrix: Matrix) -> [f64; 16] {
    let Matrix { m00, m10, m20, m01, m11, m21, m02, m12, m22, m03, m13, m23 } = matrix;
    [m00, m10, m20, 0.0, m01, m11, m21, 0.0, m02, m12, m22, 0.0, m03, m13, m23, 1.0]
}
