//! `muster._native`: the shared session, with the GIL released while it works. `_native.pyi` has its
//! Python types.

mod take;

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use muster_host::native::{self, Native};
use muster_host::{Axes, Column, Error, Files};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::sync::MutexExt;
use pyo3::types::PyByteArray;

pyo3::import_exception!(muster._error, MusterError);

type Given = BTreeMap<String, PyBackedBytes>;

fn released<T: Send>(
    py: Python<'_>,
    work: impl FnOnce() -> Result<T, Error> + Send,
) -> PyResult<T> {
    py.detach(|| native::guarded(work)).map_err(raised)
}

fn raised(error: Error) -> PyErr {
    MusterError::new_err((error.cause, error.remedy, error.file, error.line))
}

/// Calls from several threads take turns.
#[pyclass(frozen, module = "muster._native")]
struct Session(Mutex<Native>);

impl Session {
    fn make(
        py: Python<'_>,
        axes: &str,
        given: Given,
        make: impl FnOnce(Axes, Files) -> Result<Native, Error> + Send,
    ) -> PyResult<Self> {
        let mut files = Files::default();
        given.iter().for_each(|(name, bytes)| files.insert(name, &**bytes));
        released(py, || Ok(Self(Mutex::new(make(axes.parse()?, files)?))))
    }

    fn with<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut Native) -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        released(py, || work(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner)))
    }
}

#[pymethods]
impl Session {
    #[staticmethod]
    fn empty(py: Python<'_>, json: &str, axes: &str, files: Given) -> PyResult<Self> {
        Self::make(py, axes, files, |axes, files| Native::new(json, axes, files))
    }

    #[staticmethod]
    fn load(
        py: Python<'_>,
        path: &str,
        seed: Option<u64>,
        axes: &str,
        files: Given,
    ) -> PyResult<Self> {
        Self::make(py, axes, files, |axes, files| Native::load(path, seed, axes, files))
    }

    #[staticmethod]
    fn of_scene(
        py: Python<'_>,
        json: &str,
        seed: Option<u64>,
        axes: &str,
        files: Given,
    ) -> PyResult<Self> {
        Self::make(py, axes, files, |axes, files| Native::of_scene(json, seed, axes, files))
    }

    fn call(&self, py: Python<'_>, method: &str, json: &str) -> PyResult<String> {
        self.with(py, |native| native.call(method, json))
    }

    fn step(&self, py: Python<'_>, seconds: Option<f64>) -> PyResult<()> {
        self.with(py, |native| native.step(seconds))
    }

    fn next_frame(&self, py: Python<'_>) -> PyResult<bool> {
        self.with(py, Native::next_frame)
    }

    fn time(&self, py: Python<'_>) -> PyResult<f64> {
        self.with(py, |native| Ok(native.session.time()))
    }

    fn count(&self, py: Python<'_>) -> PyResult<usize> {
        self.with(py, |native| Ok(native.session.count()))
    }

    /// It keeps the GIL, so that the numbers are copied just once: into Python's memory.
    fn column<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyByteArray>> {
        let column: Column = name.parse().map_err(raised)?;
        let mut native = self.0.lock_py_attached(py).unwrap_or_else(PoisonError::into_inner);
        Ok(PyByteArray::new(py, bytemuck::cast_slice(native.session.column(column))))
    }

    fn tags<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyByteArray>> {
        let tags = self.with(py, |native| Ok(native.session.tags()))?;
        Ok(PyByteArray::new(py, bytemuck::cast_slice(&tags)))
    }

    fn apply_vectors(
        &self,
        py: Python<'_>,
        method: &str,
        agents: &[u8],
        numbers: &[u8],
    ) -> PyResult<()> {
        let agents = Vec::from_iter(agents.as_chunks().0.iter().copied().map(u64::from_ne_bytes));
        let numbers = Vec::from_iter(numbers.as_chunks().0.iter().copied().map(f64::from_ne_bytes));
        self.with(py, |native| native.session.apply_vectors(method, &agents, &numbers))
    }

    fn snapshot(&self, py: Python<'_>, with_level: bool) -> PyResult<Vec<u8>> {
        self.with(py, |native| Ok(native.snapshot(with_level)))
    }

    fn restore(&self, py: Python<'_>, snapshot: &[u8]) -> PyResult<()> {
        self.with(py, |native| native.session.restore(snapshot))
    }

    fn state_hash(&self, py: Python<'_>) -> PyResult<u64> {
        self.with(py, |native| Ok(native.session.hash()))
    }
}

/// Sets how many threads share a step, in all worlds; 0, as at first, takes one for each core.
#[pyfunction]
fn set_threads(py: Python<'_>, count: usize) -> PyResult<()> {
    released(py, || native::set_threads(count))
}

#[pymodule(name = "_native")]
fn fill(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_function(wrap_pyfunction!(set_threads, module)?)?;
    module.add_function(wrap_pyfunction!(take::form_schema, module)?)?;
    module.add_function(wrap_pyfunction!(take::likely_clips, module)?)?;
    module.add_class::<take::Take>()?;
    module.add_class::<Session>()
}
