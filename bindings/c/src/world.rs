//! Making, stepping and freeing a world.

use std::collections::BTreeMap;
use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;

use muster_host::native::{self, Native};
use muster_host::{Axes, Error, Files};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::columns::Columns;
use crate::error::{ErrorTexts, MusterError, attempt};
use crate::events::MusterEvent;
use crate::raw::{self, Out, write_out};
use crate::types::{MusterId, MusterOptions, MusterPoint, axes_of};

/// A ground, its obstacles, and the groups of agents that move on it.
pub struct MusterWorld {
    pub(crate) native: Native,
    pub(crate) lent: LentBuffers,
}

/// What the caller may still be pointing at. Lists of one type are kept by the method's name.
#[derive(Default)]
pub(crate) struct LentBuffers {
    pub columns: Columns,
    pub ids: BTreeMap<&'static str, Vec<MusterId>>,
    pub points: BTreeMap<&'static str, Vec<MusterPoint>>,
    pub events: Vec<MusterEvent>,
    pub warnings: (Vec<ErrorTexts>, Vec<MusterError>),
    pub name: CString,
    pub snapshot: Vec<u8>,
}

impl MusterWorld {
    pub(crate) fn ask<T: DeserializeOwned>(
        &mut self,
        method: &str,
        arguments: Value,
    ) -> Result<T, Error> {
        let answer = self.native.call(method, &arguments.to_string())?;
        serde_json::from_str(&answer).map_err(|error| native::defect(&error.to_string()))
    }

    pub(crate) fn point(&self, point: MusterPoint) -> Value {
        point.to_json(self.native.session.axes())
    }
}

/// Runs `work` on the world, and tells whether that succeeded. A null world is an error.
pub(crate) fn with_world(
    world: Option<&mut MusterWorld>,
    work: impl FnOnce(&mut MusterWorld) -> Result<(), Error>,
) -> bool {
    attempt(|| work(world.ok_or_else(|| raw::null("world"))?))
}

unsafe fn make(
    options: Option<&MusterOptions>,
    world: Out<'_, *mut MusterWorld>,
    make: impl FnOnce(Option<u64>, Axes, Files) -> Result<Native, Error>,
) -> bool {
    attempt(|| {
        let world = world.ok_or_else(|| raw::null("world"))?.write(std::ptr::null_mut());
        let (usual, mut files) = (MusterOptions::default(), Files::default());
        let options = options.unwrap_or(&usual);
        for file in unsafe { raw::list("files", options.files, options.file_count) }? {
            let name = unsafe { raw::text("name", file.name) }?;
            files.insert(name, unsafe { raw::list("bytes", file.bytes, file.size) }?);
        }
        let native = make(options.has_seed.then_some(options.seed), axes_of(options.axes)?, files)?;
        *world = Box::into_raw(Box::new(MusterWorld { native, lent: LentBuffers::default() }));
        Ok(())
    })
}

/// The library's version, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn muster_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Sets how many threads share a step, in all worlds; 0, as at first, takes one for each core. The
/// motion stays the same.
#[unsafe(no_mangle)]
pub extern "C" fn muster_set_threads(count: usize) -> bool {
    attempt(|| native::set_threads(count))
}

/// Makes an empty world, with the keys of `[ground]`: "size = [100, 60]", or "" for an endless plane.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn muster_new(
    words: *const c_char,
    options: Option<&MusterOptions>,
    world: Option<&mut MaybeUninit<*mut MusterWorld>>,
) -> bool {
    unsafe {
        make(options, world, |seed, axes, files| {
            let ground = Some(raw::inline_table(words)?).filter(|ground| *ground != json!({}));
            Native::new(&json!({ "seed": seed, "ground": ground }).to_string(), axes, files)
        })
    }
}

/// Makes an empty world on a 3D level. Each triangle has three corners, wound as is usual for the axes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn muster_new_on_level(
    corners: *const MusterPoint,
    triangle_count: usize,
    options: Option<&MusterOptions>,
    world: Option<&mut MaybeUninit<*mut MusterWorld>>,
) -> bool {
    unsafe {
        make(options, world, |seed, axes, files| {
            let triangles = raw::list("corners", corners.cast::<[[f64; 3]; 3]>(), triangle_count)?;
            Native::on_level(triangles, seed, axes, files)
        })
    }
}

/// Loads a scene file. Its orders are given as the world is stepped.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn muster_load(
    path: *const c_char,
    options: Option<&MusterOptions>,
    world: Option<&mut MaybeUninit<*mut MusterWorld>>,
) -> bool {
    unsafe {
        make(options, world, |seed, axes, files| {
            Native::load(raw::text("path", path)?, seed, axes, files)
        })
    }
}

/// Frees a world and all that it has handed out. Null is allowed.
#[unsafe(no_mangle)]
pub extern "C" fn muster_free(world: Option<Box<MusterWorld>>) {
    drop(world);
}

/// Advances by 1/30 s, or by a scene's own step.
#[unsafe(no_mangle)]
pub extern "C" fn muster_step(world: Option<&mut MusterWorld>) -> bool {
    with_world(world, |world| world.native.step(None))
}

/// Advances by this many seconds, and by one at most. A scene takes only its own step.
#[unsafe(no_mangle)]
pub extern "C" fn muster_step_by(world: Option<&mut MusterWorld>, seconds: f64) -> bool {
    with_world(world, |world| world.native.step(Some(seconds)))
}

/// Plays a scene on to its next frame, which the columns then show, unless the last has been taken.
#[unsafe(no_mangle)]
pub extern "C" fn muster_next_frame(
    world: Option<&mut MusterWorld>,
    has_frame: Option<&mut MaybeUninit<bool>>,
) -> bool {
    with_world(world, |world| world.native.next_frame().map(|found| write_out(has_frame, found)))
}

/// The time that the columns show, in seconds.
#[unsafe(no_mangle)]
pub extern "C" fn muster_time(world: Option<&MusterWorld>) -> f64 {
    world.map_or(0.0, |world| world.native.session.time())
}
