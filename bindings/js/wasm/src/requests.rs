//! What JavaScript may ask.

use std::collections::BTreeMap;

use muster_host::{Error, Session};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::baked_poses::{self, Detail};
use crate::export::Export;
use crate::files::RequestFiles;
use crate::{overlays, scene_info};

#[derive(Deserialize)]
struct Envelope {
    /// JavaScript numbers the sessions.
    session: u32,
    request: Request,
    files: Vec<(String, usize)>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Request {
    Build { json: String, axes: String },
    Load { name: String, seed: Option<u64>, axes: String },
    Copy { of: u32 },
    Revise { run: u32, edited: u32 },
    Free,
    Call { method: String, json: String },
    Vectors { method: String, count: usize },
    Step { dt: Option<f64> },
    NextFrame,
    Time,
    Count,
    Column(String),
    Tags,
    Snapshot,
    Restore,
    Hash,
    SceneInfo,
    PlayState,
    FinalWarnings,
    AgentSamples,
    BakedPoses { model: usize, detail: Detail },
    OverlayLines(String),
    StartExport(String),
    ExportFrame,
    ExportWarning,
    DecodeText,
}

pub enum Reply {
    Json(String),
    Bytes(Vec<u8>),
    Refusal(String),
}

#[derive(Default)]
pub struct Sessions {
    open: BTreeMap<u32, Session>,
    exports: BTreeMap<u32, Export>,
}

impl Sessions {
    pub fn answer(&mut self, json: &[u8], bytes: &[u8]) -> Reply {
        let refusal = |error: Error, missing: Option<String>| {
            Reply::Refusal(json!({ "error": error, "missing": missing }).to_string())
        };
        match serde_json::from_slice(json) {
            Ok(Envelope { session, request, files }) => {
                let mut files = RequestFiles::new(files, bytes);
                if matches!(request, Request::Load { .. }) {
                    // The newest world is the likeliest to have the same level.
                    let grounds = self.open.values().rev().map(|open| open.world().ground());
                    files.levels = grounds.filter_map(|it| it.as_level().cloned()).collect();
                }
                let reply = self.serve(session, request, &files, bytes);
                reply.unwrap_or_else(|error| refusal(error, files.missing.take()))
            }
            Err(error) => refusal(Error::new(error.to_string(), "check the arguments"), None),
        }
    }

    fn serve(
        &mut self,
        id: u32,
        request: Request,
        files: &RequestFiles,
        bytes: &[u8],
    ) -> Result<Reply, Error> {
        let answer = match request {
            Request::Build { json, axes } => {
                self.keep(id, Some(Session::new(&json, axes.parse()?, files)?))
            }
            Request::Load { name, seed, axes } => {
                self.keep(id, Some(Session::load(&name, files, seed, axes.parse()?)?))
            }
            Request::Copy { of } => {
                let copy = self.session(of)?.clone();
                self.keep(id, Some(copy))
            }
            Request::Revise { run, edited } => {
                let both = self.open.get(&run).zip(self.open.get(&edited)).ok_or_else(freed)?;
                self.keep(id, both.0.revised(both.1))
            }
            Request::Free => {
                self.exports.remove(&id);
                json!(self.open.remove(&id).is_some())
            }
            Request::Call { method, json } => {
                return self.session(id)?.call(&method, &json, files).map(Reply::Json);
            }
            Request::Vectors { method, count } => {
                let mut numbers = bytes.as_chunks().0.iter().copied().map(f64::from_le_bytes);
                // What is no id must not round to one.
                let agent = |number: f64| {
                    if number >= 0.0 && number.fract() == 0.0 { number as u64 } else { u64::MAX }
                };
                let agents = Vec::from_iter(numbers.by_ref().take(count).map(agent));
                json!(self.session(id)?.apply_vectors(
                    &method,
                    &agents,
                    &Vec::from_iter(numbers)
                )?)
            }
            Request::Step { dt } => json!(self.session(id)?.step(dt)?),
            Request::NextFrame => json!(self.session(id)?.next_frame()?),
            Request::Time => json!(self.session(id)?.time()),
            Request::Count => json!(self.session(id)?.count()),
            Request::Column(name) => {
                let numbers = self.session(id)?.column(name.parse()?);
                return Ok(Reply::Bytes(numbers.iter().flat_map(|it| it.to_le_bytes()).collect()));
            }
            Request::Tags => {
                return Ok(Reply::Bytes(
                    self.session(id)?.tags().into_iter().flat_map(u64::to_le_bytes).collect(),
                ));
            }
            Request::Snapshot => return Ok(Reply::Bytes(self.session(id)?.snapshot())),
            Request::Restore => json!(self.session(id)?.restore(bytes)?),
            Request::Hash => json!(format!("{:016x}", self.session(id)?.hash())),
            Request::SceneInfo => scene_info::of(self.session(id)?)?,
            Request::PlayState => scene_info::play_state(self.session(id)?)?,
            Request::FinalWarnings => scene_info::final_warnings(self.session(id)?)?,
            Request::AgentSamples => {
                return scene_info::agent_samples(self.session(id)?).map(Reply::Bytes);
            }
            Request::BakedPoses { model, detail } => {
                return baked_poses::of(self.session(id)?, model, detail).map(Reply::Bytes);
            }
            Request::OverlayLines(overlay) => {
                return overlays::lines(self.session(id)?, &overlay).map(Reply::Bytes);
            }
            Request::StartExport(extension) => {
                let export = Export::new(self.session(id)?, &extension)?;
                self.exports.insert(id, export);
                Value::Null
            }
            Request::ExportWarning => json!(self.exports.get(&id).and_then(Export::warning)),
            Request::DecodeText => json!(muster_scene::text_of(bytes)),
            Request::ExportFrame => {
                let session = self.open.get_mut(&id).ok_or_else(freed)?;
                let bytes = self.exports.get_mut(&id).map(|export| export.next_bytes(session));
                return Ok(bytes
                    .transpose()?
                    .flatten()
                    .map_or(Reply::Json("null".into()), Reply::Bytes));
            }
        };
        Ok(Reply::Json(answer.to_string()))
    }

    fn session(&mut self, id: u32) -> Result<&mut Session, Error> {
        self.open.get_mut(&id).ok_or_else(freed)
    }

    /// Tells whether there was a session to keep.
    fn keep(&mut self, id: u32, session: Option<Session>) -> Value {
        json!(session.map(|session| self.open.insert(id, session)).is_some())
    }
}

fn freed() -> Error {
    Error::new("this world has been freed", "make a new one")
}
