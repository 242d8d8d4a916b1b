//! Snapshots, and the hash of the state.

use std::mem::MaybeUninit;

use crate::raw::{self, give};
use crate::world::{MusterWorld, on};

/// The state as bytes, with a version and a checksum. That of a scene includes how far its orders
/// have come. Without `with_level` it leaves out a 3D level, and fits only a world on that level.
#[unsafe(no_mangle)]
pub extern "C" fn muster_snapshot(
    world: Option<&mut MusterWorld>,
    with_level: bool,
    bytes: Option<&mut MaybeUninit<*const u8>>,
    size: Option<&mut MaybeUninit<usize>>,
) -> bool {
    on(world, |MusterWorld { native, lent }| {
        lent.snapshot = native.snapshot(with_level);
        give(bytes, lent.snapshot.as_ptr());
        give(size, lent.snapshot.len());
        Ok(())
    })
}

/// Goes back, or on, to a snapshot from any platform. That of a scene needs a world that was loaded
/// from the same scene; any other needs a world that was not loaded.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn muster_restore(
    world: Option<&mut MusterWorld>,
    bytes: *const u8,
    size: usize,
) -> bool {
    on(world, |world| world.native.session.restore(unsafe { raw::list("bytes", bytes, size) }?))
}

/// A hash of the state: the same for the same calls, in every language and on every platform.
#[unsafe(no_mangle)]
pub extern "C" fn muster_state_hash(world: Option<&MusterWorld>) -> u64 {
    world.map_or(0, |world| world.native.session.hash())
}
