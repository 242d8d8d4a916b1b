# shellcheck shell=bash
# Sourced from the project's root by the checks that compile Rust and run none of the engine.
# A separate target folder lets the checks run beside a build. Without optimisation, macros build sooner.
export CARGO_TARGET_DIR=$PWD/target/lint CARGO_PROFILE_DEV_OPT_LEVEL=0
export CARGO_INCREMENTAL=0 CARGO_PROFILE_DEV_DEBUG=false
