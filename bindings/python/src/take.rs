//! A scene that is played for a 3D editor. `muster/_take.py` turns its bytes into arrays.

use std::sync::{Mutex, PoisonError};

use muster_export::editor::{CloseUps, Instances, Surface, ground_mesh};
use muster_host::native::{Native, defect};
use muster_host::{Axes, Error, Files};
use muster_scene::Player;
use muster_shot::ShotInfo;
use pyo3::prelude::*;

use crate::{Given, released};

/// A part's triangles, its material as JSON, and its image.
type PartData = (Vec<u8>, String, Option<Vec<u8>>);

#[pyclass(frozen, module = "muster._native")]
pub(crate) struct Take(Mutex<State>);

struct State {
    native: Native,
    shot: ShotInfo,
    instances: Instances,
    close_ups: Option<CloseUps>,
}

fn player(native: &Native) -> Result<&Player, Error> {
    native.session.player().ok_or_else(|| defect("a take has no scene"))
}

fn bytes<T: bytemuck::Pod>(values: &[T]) -> Vec<u8> {
    bytemuck::cast_slice(values).to_vec()
}

impl Take {
    fn with<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut State) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        released(py, || work(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner)))
    }
}

#[pymethods]
impl Take {
    #[staticmethod]
    fn load(py: Python<'_>, path: &str, given: Given) -> PyResult<Self> {
        released(py, || {
            let mut files = Files::default();
            given.iter().for_each(|(name, bytes)| files.insert(name, &**bytes));
            let native = Native::load(path, None, Axes::ZUp, files)?;
            let shot = player(&native)?.scene().shot_info();
            let (instances, close_ups) = Default::default();
            Ok(Self(Mutex::new(State { native, shot, instances, close_ups })))
        })
    }

    /// The frame rate, the number of frames, the time at which the pre-roll starts, and the groups.
    fn info(&self, py: Python<'_>) -> PyResult<(f64, u64, f64, Vec<String>)> {
        self.with(py, |State { native, shot, .. }| {
            let start = player(native)?.scene().world().time();
            Ok((shot.fps, shot.frames, start, shot.groups.clone()))
        })
    }

    fn document(&self, py: Python<'_>) -> PyResult<String> {
        self.with(py, |state| Ok(player(&state.native)?.scene().document()?.to_string()))
    }

    fn ground(&self, py: Python<'_>) -> PyResult<(Vec<u8>, Vec<u8>)> {
        self.with(py, |state| {
            let (points, triangles) = ground_mesh(&state.shot);
            Ok((bytes(&points), bytes(&triangles)))
        })
    }

    fn spans(&self, py: Python<'_>) -> PyResult<Vec<[f64; 2]>> {
        self.with(py, |state| {
            Ok(state.shot.props.iter().filter_map(|prop| Some(prop.obstacle()?.span())).collect())
        })
    }

    /// Takes one step of the pre-roll and returns the time, unless the pre-roll is over.
    fn roll(&self, py: Python<'_>) -> PyResult<Option<f64>> {
        self.with(py, |State { native, .. }| {
            // The last step is left to the first frame, which may lie within it.
            if native.session.time() > -1.5 * player(native)?.scene().step() {
                return Ok(None);
            }
            native.step(None).map(|()| Some(native.session.time()))
        })
    }

    fn next_frame(&self, py: Python<'_>) -> PyResult<bool> {
        self.with(py, |state| state.native.next_frame())
    }

    fn warnings(&self, py: Python<'_>) -> PyResult<String> {
        self.with(py, |state| state.native.call("warnings", "{}"))
    }

    fn state_hash(&self, py: Python<'_>) -> PyResult<u64> {
        self.with(py, |state| Ok(state.native.session.hash()))
    }

    fn instances(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        self.with(py, |State { native, shot, instances, .. }| {
            Ok(instances.record(player(native)?.frame(), shot).to_vec())
        })
    }

    fn figures(&self, py: Python<'_>) -> PyResult<Vec<(u64, u32, u32)>> {
        self.with(py, |state| {
            Ok(state.instances.figures.iter().map(|it| (it.id, it.group, it.member)).collect())
        })
    }

    /// Each prototype's model, colour and vertices.
    fn prototypes(&self, py: Python<'_>) -> PyResult<Vec<(u32, u32, Vec<u8>)>> {
        self.with(py, |State { shot, instances, .. }| {
            let all = instances.prototypes.iter().map(|prototype| {
                let vertices = shot.models[prototype.model as usize].vertices(prototype.animation);
                let vertices: Vec<[f32; 3]> =
                    vertices.iter().map(|it| it.as_vec3().into()).collect();
                (prototype.model, prototype.colour, bytes(&vertices))
            });
            Ok(all.collect())
        })
    }

    /// A model's parts, texture coordinates and identities.
    fn surface(&self, py: Python<'_>, model: usize) -> PyResult<(Vec<PartData>, Vec<u8>, Vec<u8>)> {
        self.with(py, |state| {
            let model = state.shot.models.get(model).ok_or_else(|| defect("a model is missing"))?;
            let Surface { parts, uvs, identities } = Surface::of(model);
            let parts = parts.into_iter().map(|part| {
                (bytes(&part.triangles), part.material.to_string(), part.image.map(Vec::from))
            });
            Ok((parts.collect(), bytes(&uvs), bytes(&identities)))
        })
    }

    fn choose(&self, py: Python<'_>, ids: Vec<u64>) -> PyResult<()> {
        self.with(py, |state| {
            state.close_ups = Some(CloseUps::new(&state.shot, ids.into_iter().collect()));
            Ok(())
        })
    }

    fn record_chosen(&self, py: Python<'_>) -> PyResult<()> {
        self.with(py, |State { native, close_ups, .. }| {
            let close_ups = close_ups.as_mut().ok_or_else(|| defect("no agents were chosen"))?;
            close_ups.record(player(native)?.frame()).map_err(too_large)
        })
    }

    fn chosen_glb(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        self.with(py, |state| {
            let close_ups =
                state.close_ups.take().ok_or_else(|| defect("no agents were chosen"))?;
            close_ups.finish().map_err(too_large)
        })
    }
}

fn too_large(error: std::io::Error) -> Error {
    Error::new(error.to_string(), "choose fewer agents")
}

/// The scene file's schema as JSON, with what an editor's forms need.
#[pyfunction]
pub(crate) fn form_schema() -> String {
    muster_scene::form_schema().to_string()
}

/// Those of a character's clips that may be taken for a gait or for these actions, by their names.
#[pyfunction]
pub(crate) fn likely_clips(names: Vec<String>, actions: Vec<String>) -> Vec<String> {
    muster_scene::likely_clips(&names, &actions)
}
