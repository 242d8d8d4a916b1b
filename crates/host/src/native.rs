//! What the bindings outside a browser also share: files on disk, threads, and caught panics.

mod threads;

use std::io;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;

use muster_avoid::parallel;
use muster_scene::{Folder, Resolver};

pub use self::threads::set_threads;
use crate::{Axes, Error, Files, Session};

/// A session that reads files from memory or else from disk, and steps on the bindings' threads.
#[derive(Debug)]
pub struct Native {
    /// For the calls that need neither files nor threads.
    pub session: Session,
    files: Files,
}

/// Looks for a file in memory first, and then in a folder.
struct MemoryOrDisk<'a>(&'a Files, Folder);

impl<'a> MemoryOrDisk<'a> {
    fn in_working_folder(files: &'a Files) -> Self {
        Self(files, Folder::new(""))
    }
}

impl Resolver for MemoryOrDisk<'_> {
    fn read(&self, name: &str) -> io::Result<Vec<u8>> {
        self.0.read(name).or_else(|_| self.1.read(name))
    }

    fn describe(&self, name: &str) -> String {
        if self.0.has(name) { name.to_owned() } else { self.1.describe(name) }
    }
}

impl Native {
    /// As [`Session::new`].
    pub fn new(json: &str, axes: Axes, files: Files) -> Result<Self, Error> {
        Ok(Self {
            session: Session::new(json, axes, &MemoryOrDisk::in_working_folder(&files))?,
            files,
        })
    }

    /// As [`Session::on_level`].
    pub fn on_level(
        triangles: &[[[f64; 3]; 3]],
        seed: Option<u64>,
        axes: Axes,
        files: Files,
    ) -> Result<Self, Error> {
        Ok(Self { session: Session::on_level(triangles, seed, axes)?, files })
    }

    /// The scene at this path. The files that it names are relative to it.
    pub fn load(path: &str, seed: Option<u64>, axes: Axes, files: Files) -> Result<Self, Error> {
        let on_disk = Some(Path::new(path)).filter(|_| !files.has(path));
        let parts = on_disk.and_then(|path| path.parent().zip(path.file_name()?.to_str()));
        let (folder, name) = parts.unwrap_or((Path::new(""), path));
        let load = || Session::load(name, &MemoryOrDisk(&files, Folder::new(folder)), seed, axes);
        // The scene may have a level to bake.
        let session = threads::run_if(true, load)?;
        Ok(Self { session, files })
    }

    /// As [`Session::of_scene`].
    pub fn of_scene(
        json: &str,
        seed: Option<u64>,
        axes: Axes,
        files: Files,
    ) -> Result<Self, Error> {
        Ok(Self {
            session: Session::of_scene(json, &MemoryOrDisk::in_working_folder(&files), seed, axes)?,
            files,
        })
    }

    /// As [`Session::call`].
    pub fn call(&mut self, method: &str, json: &str) -> Result<String, Error> {
        // Handing a call to another thread takes longer than most calls do.
        let may_bake = ["add_group", "prepare", "finish_baking"].contains(&method)
            && self.session.world().ground().as_level().is_some();
        threads::run_if(may_bake, || {
            self.session.call(method, json, &MemoryOrDisk::in_working_folder(&self.files))
        })
    }

    /// As [`Session::step`].
    pub fn step(&mut self, dt: Option<f64>) -> Result<(), Error> {
        threads::run(self.session.count(), || self.session.step(dt))
    }

    /// As [`Session::next_frame`].
    pub fn next_frame(&mut self) -> Result<bool, Error> {
        threads::run(self.session.count(), || self.session.next_frame())
    }

    /// As [`Session::snapshot`]. A scene's snapshot never holds its level.
    pub fn snapshot(&self, with_level: bool) -> Vec<u8> {
        if with_level || self.session.player().is_some() {
            self.session.snapshot()
        } else {
            self.session.world().snapshot_without_level()
        }
    }
}

/// Turns a panic into an error, since no panic may unwind into another language. The work uses no
/// threads but the bindings' own.
pub fn guarded<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    parallel::single_threaded(|| panic::catch_unwind(AssertUnwindSafe(work))).unwrap_or_else(
        |panic| {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            Err(defect(text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("a panic")))
        },
    )
}

/// An error that is no fault of the caller's.
pub fn defect(cause: &str) -> Error {
    Error::new(
        format!("Muster has a defect: {cause}"),
        "report it, and restore a snapshot or make a new world",
    )
}
