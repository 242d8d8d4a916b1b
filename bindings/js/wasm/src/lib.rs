//! The WebAssembly module of Muster's npm package, which `src/engine.ts` speaks to.
//!
//! JavaScript writes a request into the mailbox, as JSON and then raw bytes, and reads the reply
//! from it. The module imports nothing, so it needs no generated glue.

// Only the names are unsafe: the module exports no others that they could clash with.
#![allow(unsafe_code)]

mod baked_poses;
mod export;
mod files;
mod overlays;
mod requests;
mod scene_info;

use std::cell::RefCell;

use self::requests::{Reply, Sessions};

thread_local! {
    static MAILBOX: RefCell<Vec<u8>> = RefCell::default();
    static SESSIONS: RefCell<Sessions> = RefCell::default();
}

/// Sets the mailbox's length, keeps what it holds, and tells where it is.
#[unsafe(no_mangle)]
pub extern "C" fn muster_mailbox(length: usize) -> *mut u8 {
    MAILBOX.with_borrow_mut(|mailbox| {
        mailbox.resize(length, 0);
        mailbox.as_mut_ptr()
    })
}

/// The length of the reply.
#[unsafe(no_mangle)]
pub extern "C" fn muster_length() -> usize {
    MAILBOX.with_borrow(Vec::len)
}

/// Answers the request, whose JSON is this long. Gives 0 for JSON, 1 for bytes and 2 for an error.
#[unsafe(no_mangle)]
pub extern "C" fn muster_answer(json_length: usize) -> u32 {
    let request = MAILBOX.take();
    let (json, bytes) = request.split_at(json_length.min(request.len()));
    let (kind, reply) = match SESSIONS.with_borrow_mut(|sessions| sessions.answer(json, bytes)) {
        Reply::Json(text) => (0, text.into_bytes()),
        Reply::Bytes(bytes) => (1, bytes),
        Reply::Refusal(text) => (2, text.into_bytes()),
    };
    MAILBOX.set(reply);
    kind
}
