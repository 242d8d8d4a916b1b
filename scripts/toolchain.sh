# shellcheck shell=bash
# Sourced by the project's commands: installs what is missing.

# Usage: need_program PROGRAM DEBIAN_PACKAGE
need_program() {
  command -v "$1" >/dev/null && return
  if ! command -v apt-get >/dev/null; then
    echo "error: $1 is missing; install it with your system's package manager" >&2
    exit 1
  fi
  local as_root=()
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" apt-get install -qq --yes "$2" >&2
}

PATH="$PATH:${CARGO_HOME:-$HOME/.cargo}/bin"
need_program cc build-essential
if ! command -v cargo >/dev/null; then
  need_program curl curl
  curl --proto =https --silent --show-error --fail https://sh.rustup.rs | sh -s -- -y --no-modify-path >&2
fi
