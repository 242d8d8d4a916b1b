//! Snapshots, and the hash of the state.

use std::mem::MaybeUninit;

use crate::raw::{self, write_out};
use crate::world::{MusterWorld, with_world};

/// The state as bytes, with a version and a checksum. A scene's snapshot includes how far its orders
/// have come. Without `with_level` it leaves out a 3D level, and fits only a world on that level.
#[unsafe(no_mangle)]
pub extern "C" fn muster_snapshot(
    world: Option<&mut MusterWorld>,
    with_level: bool,
    bytes: Option<&mut MaybeUninit<*const u8>>,
    size: Option<&mut MaybeUninit<usize>>,
) -> bool {
    with_world(world, |MusterWorld { native, lent }| {
        lent.snapshot = native.snapshot(with_level);
        write_out(bytes, lent.snapshot.as_ptr());
        write_out(size, lent.snapshot.len());
        Ok(())
    })
}

/// Goes back, or on, to a snapshot from any platform. A scene's snapshot needs a world that was loaded
/// from the same scene; any other needs a world that was not loaded.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn muster_restore(
    world: Option<&mut MusterWorld>,
    bytes: *const u8,
    size: usize,
) -> bool {
    with_world(world, |world| {
        world.native.session.restore(unsafe { raw::list("bytes", bytes, size) }?)
    })
}

/// A hash of the state: the same for the same calls, in every language and on every platform.
#[unsafe(no_mangle)]
pub extern "C" fn muster_state_hash(world: Option<&MusterWorld>) -> u64 {
    world.map_or(0, |world| world.native.session.hash())
}
