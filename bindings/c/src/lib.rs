//! The C interface of the Muster crowd engine. `include/muster.h` is generated from it.
//!
//! It is unsafe only where it follows a caller's pointers. A pointer to one value arrives as an
//! `Option` of a reference, so that null is an error; texts and lists go through `raw`.

// In the order of the header.
mod raw;
mod types;
mod world;

mod edits;
mod error;
mod orders;
mod pieces;
mod units;

mod columns;
mod events;
mod queries;
mod snapshots;

mod paths;
