//! The plain values that cross the boundary.

use std::ffi::c_char;

use muster_host::{Axes, Error};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::raw;

/// Names an agent, group, obstacle, zone, link or piece of one world. A stale one is an error.
pub type MusterId = u64;

/// No agent, group or link.
pub const MUSTER_NONE: MusterId = 0xFFFF_FFFF_FFFF_FFFF;

/// The axes of all that goes into a world and comes out. Scene files always have z up.
pub type MusterAxes = u32;
/// Right-handed with z up, as in Blender.
pub const MUSTER_Z_UP: MusterAxes = 0;
/// Right-handed with y up, as in Godot and glTF.
pub const MUSTER_Y_UP: MusterAxes = 1;
/// Left-handed with y up, as in Unity.
pub const MUSTER_Y_UP_LEFT: MusterAxes = 2;

pub fn axes_of(axes: MusterAxes) -> Result<Axes, Error> {
    match axes {
        MUSTER_Z_UP => Ok(Axes::ZUp),
        MUSTER_Y_UP => Ok(Axes::YUp),
        MUSTER_Y_UP_LEFT => Ok(Axes::YUpLeft),
        _ => Err(Error::new(
            format!("there are no axes {axes}"),
            "use MUSTER_Z_UP, MUSTER_Y_UP or MUSTER_Y_UP_LEFT",
        )),
    }
}

/// A point in metres, or a vector.
#[repr(C)]
#[derive(Clone, Copy, Default, Deserialize)]
pub struct MusterPoint {
    pub x: f64,
    pub y: f64,
    pub z: f64,
}

impl MusterPoint {
    pub fn to_json(self, axes: Axes) -> Value {
        let Self { x, y, z } = self;
        match axes {
            Axes::ZUp if z.is_nan() => json!([x, y]),
            Axes::YUp | Axes::YUpLeft if y.is_nan() => json!([x, z]),
            _ => json!([x, y, z]),
        }
    }
}

impl From<[f64; 3]> for MusterPoint {
    fn from([x, y, z]: [f64; 3]) -> Self {
        Self { x, y, z }
    }
}

/// A file that is handed over in memory. It is copied.
#[repr(C)]
pub struct MusterFile {
    /// As the scene or a key names it.
    pub name: *const c_char,
    pub bytes: *const u8,
    pub size: usize,
}

/// How a world is made. Null, or all zeros, gives the defaults.
#[repr(C)]
#[derive(Default)]
pub struct MusterOptions {
    pub axes: MusterAxes,
    /// Whether `seed` counts. If not, it is the scene's own, or 0.
    pub has_seed: bool,
    pub seed: u64,
    /// Files that are looked for before those on disk.
    pub files: *const MusterFile,
    pub file_count: usize,
}

/// Who gets an order: the listed agents, or the whole group if `agents` is null.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MusterWho {
    group: MusterId,
    agents: *const MusterId,
    agent_count: usize,
}

impl MusterWho {
    pub unsafe fn to_json(self) -> Result<Value, Error> {
        if self.agents.is_null() && self.agent_count == 0 {
            return Ok(json!(self.group));
        }
        Ok(json!(unsafe { raw::list("agents", self.agents, self.agent_count) }?))
    }
}

/// Whom a path is for: a body of this radius, or the group's members if it is 0.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MusterBody {
    group: MusterId,
    radius: f64,
}

impl MusterBody {
    /// Adds the body's `group` or `radius` to a call's arguments.
    pub fn added_to(self, mut arguments: Value) -> Result<Value, Error> {
        match self.radius {
            0.0 => arguments["group"] = json!(self.group),
            radius if radius.is_finite() => arguments["radius"] = json!(radius),
            _ => return Err(Error::new("`radius` is not finite", "give a finite number")),
        }
        Ok(arguments)
    }
}

/// A list of ids.
#[repr(C)]
pub struct MusterIds {
    pub items: *const MusterId,
    pub count: usize,
}
