//! What an editor draws of a scene, in the scene file's axes.

use std::sync::Arc;

use muster_host::{Error, Session};
use muster_scene::{Player, Scene};
use muster_shot::{AgentSample, Appearance, Camera, CameraPose};
use serde_json::{Value, json};

use crate::baked_poses;

pub fn player(session: &Session) -> Result<&Player<Arc<Scene>>, Error> {
    session.player().ok_or_else(|| Error::new("this world is no scene", "load a scene"))
}

/// What is known before the first frame.
pub fn of(session: &Session) -> Result<Value, Error> {
    let info = player(session)?.scene().shot_info();
    let level = info.level.iter().flat_map(|level| level.triangles()).flatten().flatten();
    let bases = info.props.iter().filter_map(|prop| Some(prop.obstacle()?.span()[0]));
    let camera_json =
        |it: &Camera| json!({ "name": it.name, "lens": it.lens, "aspect": it.aspect });
    Ok(json!({
        "ground": info.ground,
        "level": level.collect::<Value>(),
        "bases": bases.collect::<Value>(),
        "groups": info.groups,
        "colours": info.colours,
        "models": info.models.iter().map(|model| baked_poses::summary(model)).collect::<Value>(),
        "cameras": info.cameras.iter().map(camera_json).collect::<Value>(),
    }))
}

/// What is known only by playing.
pub fn play_state(session: &Session) -> Result<Value, Error> {
    let player = player(session)?;
    let view =
        |it: &CameraPose| json!({ "eye": it.eye.to_array(), "target": it.target.to_array() });
    let views: Value = player.camera_poses().iter().map(view).collect();
    let world = player.world();
    let busy: Value = world.groups().map(|group| world.is_done(group) == Ok(false)).collect();
    Ok(json!({ "starts": player.order_start_times(), "views": views, "busy": busy }))
}

/// The warnings that would remain if the shot ended here.
pub fn final_warnings(session: &Session) -> Result<Value, Error> {
    let warnings = player(session)?.final_warnings();
    Ok(warnings.into_iter().map(|warning| json!(Error::from(warning))).collect())
}

/// As `AGENT_SAMPLE` in `src/editing.ts` lists them.
pub fn agent_samples(session: &Session) -> Result<Vec<u8>, Error> {
    let player = player(session)?;
    let models = player.scene().models();
    let numbers = |agent: AgentSample| {
        let AgentSample { position: [x, y, z], attitude, appearance, animation, .. } = agent;
        let mut acting = [0.0; 5];
        if let Some(model) =
            models.get(appearance.model as usize).filter(|_| animation.acting.is_active())
        {
            let mut layers: Vec<_> = model.repertoire.layers(animation.acting).collect();
            layers.sort_by(|a, b| b.weight.total_cmp(&a.weight));
            for (k, &layer) in layers.iter().take(2).enumerate() {
                (acting[2 * k], acting[2 * k + 1]) = (model.baked_pose_of(layer), layer.weight);
                acting[4] += if layer.is_held { layer.weight } else { 0.0 };
            }
        }
        let Appearance { model, size, colour, home_group, member } = appearance;
        let pose = [animation.blend, animation.strides.rem_euclid(1.0)];
        let is_rider = agent.mount_id().is_some().into();
        let whole = [colour, agent.group, agent.gait as u32, model, home_group, member, is_rider];
        let placement = [x, y, z, size.into()].into_iter().chain(attitude);
        placement.chain(pose).chain(acting).chain(whole.map(f64::from))
    };
    Ok(floats(player.agent_samples().into_iter().flat_map(numbers)).collect())
}

/// The bytes of a `Float32Array`.
pub fn floats(numbers: impl IntoIterator<Item = f64>) -> impl Iterator<Item = u8> {
    numbers.into_iter().flat_map(|number| (number as f32).to_le_bytes())
}
