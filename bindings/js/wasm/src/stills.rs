//! The models that an editor draws, as stills between which a graphics card blends.

use std::hash::{DefaultHasher, Hash, Hasher};

use muster_host::{Error, Session};
use muster_shot::model::{
    AnimationState, BAKED_BLENDS_PER_CLIP, BAKED_POSES_PER_STRIDE, Model, MorphMesh,
};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::stage::{floats, player};

/// The stills of a character with more would take too much memory, so its figure stands in.
const MOST_VERTICES: usize = 50_000;

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Detail {
    Own,
    Figure,
    Rough,
}

/// As `Stage.models` in `src/editing.ts` has it.
pub fn summary(model: &Model) -> Value {
    let vertices =
        model.vertices(AnimationState::of_baked_pose(model.locomotion.baked_pose_count() - 1));
    let mut key = DefaultHasher::new();
    vertices.iter().for_each(|vertex| vertex.to_array().map(f64::to_bits).hash(&mut key));
    format!("{:?} {:?}", model.figure, model.locomotion).hash(&mut key);
    let has_own = model.character.is_some() && vertices.len() <= MOST_VERTICES;
    json!({ "key": key.finish().to_string(), "figure": model.figure.name(), "hasOwn": has_own })
}

/// The numbers that `stills` in `src/editing.ts` takes apart.
pub fn of(session: &Session, model: usize, detail: Detail) -> Result<Vec<u8>, Error> {
    let missing = || Error::new("the scene has no such model", "take one of its stage");
    let models = player(session)?.scene().shot_info().models;
    let model = models.get(model).ok_or_else(missing)?;
    let puppet: Option<&MorphMesh> = match detail {
        Detail::Own => None,
        Detail::Figure => Some(&model.morph_mesh),
        Detail::Rough => Some(&model.lod_mesh),
    };
    let surfaces = puppet.map_or_else(|| model.submeshes(), |puppet| puppet.submeshes().into());
    let still = |number: u32| match puppet {
        Some(puppet) => puppet.vertices(AnimationState::of_baked_pose(number)),
        None => model.vertices(AnimationState::of_baked_pose(number)),
    };
    let (mut corners, mut trim) = (Vec::new(), vec![0.0; still(0).len()]);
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
        trim.len() as f64,
        corners.len() as f64,
    ];
    let vertices = (0..model.locomotion.baked_pose_count())
        .flat_map(|number| still(number).into_iter().zip(&trim));
    let vertices = vertices.flat_map(|(at, &trim)| at.extend(trim).to_array());
    Ok(floats(head.into_iter().chain(corners).chain(vertices)).collect())
}
