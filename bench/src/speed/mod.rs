//! Whole shots: their speed against peers and against each other, and the quality of their motion.

pub mod memory;
pub mod motion;
pub mod ours;
pub mod peers;
mod plot;
pub mod scaling;
pub mod take;
pub mod town;
pub mod whole_shots;
pub mod workload;
