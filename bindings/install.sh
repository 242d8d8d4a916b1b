# shellcheck shell=bash
# Sourced from the project's root by the bindings' tests and their benchmark. Each function installs
# one language's package into $away as a user would, with cargo's profile $profile, and leaves its
# program from bindings/replay as $away/replay/LANGUAGE.

source scripts/toolchain.sh
mkdir -p "${away:?}/replay"

# Usage: launcher LANGUAGE COMMAND...
launcher() {
  printf '#!/usr/bin/env bash\nexec %s "$@"\n' "$(printf '%q ' "${@:2}")" >"$away/replay/$1"
  chmod +x "$away/replay/$1"
}

install_c() {
  need_program cmake cmake
  need_program pkg-config pkg-config
  cmake -S bindings/c -B "$away/build" --log-level=warning -DCMAKE_INSTALL_LIBDIR=lib \
    -DMUSTER_PROFILE="${profile:?}" -DMUSTER_TARGET_DIR="${CARGO_TARGET_DIR:?}" >/dev/null
  cmake --build "$away/build"
  cmake --install "$away/build" --prefix "$away/installed" >/dev/null
  read -ra c_flags < <(PKG_CONFIG_PATH=$away/installed/lib/pkgconfig pkg-config --cflags --libs muster)
  c_flags+=("-Wl,-rpath,$away/installed/lib")
  cc -O2 -Wall -Wextra -Werror bindings/replay/replay.c "${c_flags[@]}" -o "$away/replay/c"
}

# Usage, after install_csharp: build_csharp PROJECT
build_csharp() {
  dotnet build "$away/bindings/csharp/$1" --nologo --verbosity quiet \
    --disable-build-servers --configuration Release --output "$away/csharp-$1"
}

# After install_c.
install_csharp() {
  need_dotnet
  export NUGET_PACKAGES=$away/nuget
  mkdir -p "$away/bindings"
  cp -R bindings/csharp "$away/bindings"
  rm -rf "$away"/bindings/csharp/{dist,*/obj}
  bindings/csharp/pack "$away/bindings/csharp/dist" "$(find "$away/installed/lib" -name '*.so' -o -name '*.dylib')"
  build_csharp replay
  launcher csharp "$(command -v dotnet)" "$away/csharp-replay/Replay.dll"
}

# Usage: install_python pip install REQUIREMENT
install_python() {
  need_python
  MATURIN_PEP517_ARGS="--profile $profile" "$@" --quiet --disable-pip-version-check --no-deps --target "$away/python"
  launcher python env PYTHONPATH="$away/python" "$(command -v python)" "$PWD/bindings/replay/replay.py"
}

install_javascript() {
  mkdir -p "$away/js"
  (
    unset "${!CARGO_PROFILE@}" CARGO_TARGET_DIR CARGO_INCREMENTAL
    need_packages bindings/js
    npm pack ./bindings/js --silent --pack-destination "$away/js" >/dev/null
  )
  npm install --prefix "$away/js" --silent --no-audit --no-fund "$away"/js/*.tgz
  cp bindings/replay/replay.mjs "$away/js"
  launcher javascript node "$away/js/replay.mjs"
}
