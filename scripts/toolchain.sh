# shellcheck shell=bash
# Sourced by the project's commands: installs what is missing.

# Usage: need_program PROGRAM DEBIAN_PACKAGE
need_program() {
  command -v "$1" >/dev/null || install_package "$@"
}

# Usage: install_package WHAT DEBIAN_PACKAGE...
install_package() {
  if ! command -v apt-get >/dev/null; then
    echo "error: $1 is missing; install it with your system's package manager" >&2
    exit 1
  fi
  local as_root=()
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" apt-get install -qq --yes "${@:2}" >&2
}

PATH="$PATH:${CARGO_HOME:-$HOME/.cargo}/bin"
if ! command -v cargo >/dev/null; then
  need_program curl curl
  curl --proto =https --silent --show-error --fail https://sh.rustup.rs | sh -s -- -y --no-modify-path >&2
fi
# Rust links with `cc`, except with MSVC, whose linker it finds by itself.
[[ $(rustc --print host-tuple) == *-msvc ]] || need_program cc build-essential

# From the project's root: puts a Python with the packages of the binding's tests on the path.
need_python() {
  local own=$PWD/target/tools/python wanted=bindings/python/requirements.txt
  if ! cmp --silent $wanted "$own/requirements.txt"; then
    need_program python3 python3
    python3 -c 'import ensurepip' 2>/dev/null || install_package python3-venv python3-venv
    python3 -m venv "$own"
    "$own/bin/pip" install --quiet --disable-pip-version-check --no-compile --requirement $wanted >&2
    cp $wanted "$own"
  fi
  PATH="$own/bin:$PATH"
}

# From the project's root: installs Blender as a module of the Python that BPY then names. It has an
# environment of its own, as it needs Python 3.11 and an older NumPy.
need_bpy() {
  local own=$PWD/target/tools/bpy wanted=bindings/blender/requirements.txt
  BPY=$own/bin/python
  if ! cmp --silent $wanted "$own/requirements.txt"; then
    need_program python3.11 python3.11
    python3.11 -c 'import ensurepip' 2>/dev/null || install_package python3.11-venv python3.11-venv
    python3.11 -m venv "$own"
    "$own/bin/pip" install --quiet --disable-pip-version-check --no-compile --requirement $wanted >&2
    "$BPY" -c 'import bpy' 2>/dev/null ||
      install_package "A library that Blender needs" libgl1 libsm6 libxfixes3 libxi6 libxkbcommon0 libxrender1
    cp $wanted "$own"
  fi
}

# From the project's root: puts a .NET SDK, 8 or newer, on the path.
need_dotnet() {
  local own=$PWD/target/tools/dotnet
  export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1 DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1
  [[ $(dotnet --version 2>/dev/null) =~ ^([89]|[1-9][0-9])\. ]] && return
  if [ ! -x "$own/lib/dotnet/dotnet" ]; then
    if command -v micromamba >/dev/null; then
      micromamba create --yes --quiet --prefix "$own" --channel conda-forge dotnet-sdk=8 >&2
    else
      need_program curl curl
      curl --proto =https --silent --show-error --fail --location https://dot.net/v1/dotnet-install.sh |
        bash -s -- --channel 8.0 --install-dir "$own/lib/dotnet" --no-path >&2
    fi
  fi
  PATH="$own/lib/dotnet:$PATH"
}

need_node() {
  need_program node nodejs
  need_program npm npm
}

# Usage, from the project's root: need_packages FOLDER, which holds a package-lock.json
need_packages() {
  need_node
  node scripts/packages.mjs "$1"
}

# The browser tests drive the program that CHROMIUM names.
need_chromium() {
  CHROMIUM=${CHROMIUM:-$(command -v chromium chromium-browser google-chrome | head -n 1 || true)}
  [ -n "$CHROMIUM" ] || need_program chromium chromium
  export CHROMIUM=${CHROMIUM:-$(command -v chromium)}
}

# From the project's root: builds the program, which MUSTER then names, unless it names one already.
need_muster() {
  [ -n "${MUSTER:-}" ] && return
  # With the whole workspace, its dependencies have the features of the tests' build.
  cargo build --quiet --locked --workspace --bin muster --target-dir target
  export MUSTER=$PWD/target/debug/muster
}
