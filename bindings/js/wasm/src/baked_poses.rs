//! The models that an editor draws, as baked poses between which a graphics card blends.

use std::hash::{DefaultHasher, Hash, Hasher};

use muster_host::{Error, Session};
use muster_shot::model::{BAKED_BLENDS_PER_CLIP, BAKED_POSES_PER_STRIDE, Model, MorphMesh};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::scene_info::{floats, player};

/// The poses of a larger character would take too much memory, so its built-in figure stands in.
const MAX_CHARACTER_VERTICES: usize = 50_000;

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Detail {
    Character,
    Figure,
    Lod,
}

/// As `SceneInfo.models` in `src/editing.ts` has it.
pub fn summary(model: &Model) -> Value {
    let vertices = model.baked_vertices(model.baked_pose_count() - 1);
    let mut key = DefaultHasher::new();
    vertices.iter().for_each(|vertex| vertex.to_array().map(f64::to_bits).hash(&mut key));
    format!("{:?} {:?} {:?}", model.figure, model.locomotion, model.repertoire).hash(&mut key);
    let has_character = model.character.is_some() && vertices.len() <= MAX_CHARACTER_VERTICES;
    json!({ "key": key.finish().to_string(), "figure": model.figure.name(), "hasCharacter": has_character })
}

/// The numbers that `bakedPoses` in `src/editing.ts` takes apart.
pub fn of(session: &Session, model: usize, detail: Detail) -> Result<Vec<u8>, Error> {
    let missing = || Error::new("the scene has no such model", "take one from the scene's info");
    let models = player(session)?.scene().shot_info().models;
    let model = models.get(model).ok_or_else(missing)?;
    let morph_mesh: Option<&MorphMesh> = match detail {
        Detail::Character => None,
        Detail::Figure => Some(&model.morph_mesh),
        Detail::Lod => Some(&model.lod_mesh),
    };
    let surfaces =
        morph_mesh.map_or_else(|| model.submeshes(), |morph_mesh| morph_mesh.submeshes().into());
    let pose = |number: u32| match morph_mesh {
        Some(morph_mesh) => model.baked_figure(morph_mesh, number),
        None => model.baked_vertices(number),
    };
    let (mut corners, mut trim) = (Vec::new(), vec![0.0; pose(0).len()]);
    for surface in &surfaces {
        for &corner in surface.triangles.as_flattened() {
            let vertex = surface.first_vertex + corner as usize;
            corners.push(vertex as f64);
            trim[vertex] = surface.is_trim.into();
        }
    }
    let head = [
        BAKED_POSES_PER_STRIDE.into(),
        BAKED_BLENDS_PER_CLIP.into(),
        (model.baked_gait_poses() / BAKED_POSES_PER_STRIDE).into(),
        trim.len() as f64,
        corners.len() as f64,
    ];
    let vertices =
        (0..model.baked_pose_count()).flat_map(|number| pose(number).into_iter().zip(&trim));
    let vertices = vertices.flat_map(|(at, &trim)| at.extend(trim).to_array());
    Ok(floats(head.into_iter().chain(corners).chain(vertices)).collect())
}
