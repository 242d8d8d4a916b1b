//! Reads and plays scenes, and measures the motion from the outside.

#![allow(clippy::unwrap_used, clippy::panic)]

mod acting;
mod cache_loss;
mod colours;
mod drawings;
mod examples;
mod expectations;
mod experiments;
mod faults;
mod figures;
mod files;
mod jams;
mod levels;
mod looks;
mod metrics;
mod motion;
mod orders;
mod outcome_metrics;
mod ranks;
mod recording;
mod retouches;
mod snapshots;
mod starts;
mod statistics;
mod swarm_metrics;
mod timeline;
mod trajectory;
mod version1;
