//! What an editor draws of a scene, in the scene file's axes.

use std::sync::Arc;

use muster_host::{Error, Session};
use muster_scene::{Player, Scene};
use muster_shot::{Camera, Figure, View};
use serde_json::{Value, json};

pub fn player(session: &Session) -> Result<&Player<Arc<Scene>>, Error> {
    session.player().ok_or_else(|| Error::new("this world is no scene", "load a scene"))
}

/// What is known before the first frame.
pub fn set(session: &Session) -> Result<Value, Error> {
    let set = player(session)?.scene().set();
    let level = set.level.iter().flat_map(|level| level.triangles()).flatten().flatten();
    let optics = |it: &Camera| json!({ "name": it.name, "lens": it.lens, "aspect": it.aspect });
    Ok(json!({
        "ground": set.ground,
        "level": level.collect::<Value>(),
        "groups": set.groups,
        "colours": set.colours,
        "cameras": set.cameras.iter().map(optics).collect::<Value>(),
    }))
}

/// What is known only by playing.
pub fn moment(session: &Session) -> Result<Value, Error> {
    let player = player(session)?;
    let view = |it: &View| json!({ "eye": it.eye.to_array(), "target": it.target.to_array() });
    let views: Value = player.views().iter().map(view).collect();
    Ok(json!({ "starts": player.starts(), "views": views }))
}

/// As `figures` in `src/editing.ts` lists them.
pub fn figures(session: &Session) -> Result<Vec<u8>, Error> {
    let player = player(session)?;
    let numbers = |Figure { position, attitude, group, phase, gait, dress, .. }| {
        let model = player.scene().models().get(dress.model as usize);
        let body = model.map_or(0, |model| model.stock as u8);
        let ([x, y, z], [heading, pitch, roll]) = (position, attitude);
        let [group, gait, size, body]: [f64; 4] =
            [group.into(), (gait as u8).into(), dress.size.into(), body.into()];
        [x, y, z, heading, pitch, roll, group, phase, gait, size, body]
    };
    let all = player.figures().into_iter().flat_map(numbers);
    Ok(all.flat_map(|number| (number as f32).to_le_bytes()).collect())
}
