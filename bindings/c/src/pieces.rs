//! Pieces of a level, which change while the world runs.

use std::mem::MaybeUninit;

use serde_json::json;

use crate::raw::{self, write_out};
use crate::types::{MUSTER_NONE, MusterId, MusterPoint};
use crate::world::{MusterWorld, with_world};

/// Adds triangles to the level, with corners as for muster_new_on_level. They take effect once they are baked.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn muster_add_piece(
    world: Option<&mut MusterWorld>,
    corners: *const MusterPoint,
    triangle_count: usize,
    piece: Option<&mut MaybeUninit<MusterId>>,
) -> bool {
    with_world(world, |world| {
        let triangles = unsafe { raw::list("corners", corners.cast(), triangle_count) }?;
        let id = world.native.session.add_piece(triangles)?;
        write_out(piece, json!(id).as_u64().unwrap_or(MUSTER_NONE));
        Ok(())
    })
}

/// Gives a piece other triangles.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn muster_replace_piece(
    world: Option<&mut MusterWorld>,
    piece: MusterId,
    corners: *const MusterPoint,
    triangle_count: usize,
) -> bool {
    with_world(world, |world| {
        let triangles = unsafe { raw::list("corners", corners.cast(), triangle_count) }?;
        world.native.session.replace_piece(piece, triangles)
    })
}

/// Takes a piece away.
#[unsafe(no_mangle)]
pub extern "C" fn muster_remove_piece(world: Option<&mut MusterWorld>, piece: MusterId) -> bool {
    with_world(world, |world| world.ask("remove_piece", json!({ "id": piece })))
}

/// Tells whether an edit of a piece has yet to take effect.
#[unsafe(no_mangle)]
pub extern "C" fn muster_is_baking(
    world: Option<&mut MusterWorld>,
    is_baking: Option<&mut MaybeUninit<bool>>,
) -> bool {
    with_world(world, |world| {
        world.ask("is_baking", json!({})).map(|answer| write_out(is_baking, answer))
    })
}

/// Lets all edits of pieces take effect now, however long their bake takes.
#[unsafe(no_mangle)]
pub extern "C" fn muster_finish_baking(world: Option<&mut MusterWorld>) -> bool {
    with_world(world, |world| world.ask("finish_baking", json!({})))
}
