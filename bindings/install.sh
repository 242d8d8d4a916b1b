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
  cmake --log-level=warning -S bindings/c -B "$away/c-build" -DCMAKE_INSTALL_LIBDIR=lib \
    -DMUSTER_PROFILE="${profile:?}" -DMUSTER_TARGET_DIR="${CARGO_TARGET_DIR:?}" >/dev/null
  cmake --build "$away/c-build"
  cmake --install "$away/c-build" --prefix "$away/c" >/dev/null
  read -ra c_flags < <(PKG_CONFIG_PATH=$away/c/lib/pkgconfig pkg-config --cflags --libs muster)
  c_flags+=("-Wl,-rpath,$away/c/lib")
  cc -O2 -Wall -Wextra -Werror bindings/replay/replay.c "${c_flags[@]}" -o "$away/replay/c"
}

# Usage, after install_csharp: build_csharp PROJECT
build_csharp() {
  NUGET_PACKAGES=$away/nuget dotnet build "$away/csharp/$1" --nologo --verbosity quiet \
    --disable-build-servers --configuration Release --output "$away/csharp-$1"
}

# After install_c.
install_csharp() {
  need_dotnet
  cp -R bindings/csharp "$away/csharp"
  rm -rf "$away"/csharp/{dist,*/obj}
  bindings/csharp/pack "$away/csharp/dist" "$(find "$away/c/lib" -name '*.so' -o -name '*.dylib')"
  build_csharp replay
  launcher csharp "$(command -v dotnet)" "$away/csharp-replay/Replay.dll"
}

# Usage: install_python REQUIREMENT
install_python() {
  need_python
  MATURIN_PEP517_ARGS="--profile $profile" pip install --quiet --disable-pip-version-check \
    --no-deps --target "$away/python" "$1"
  launcher python env PYTHONPATH="$away/python" "$(command -v python)" "$PWD/bindings/replay/replay.py"
}

install_javascript() {
  (unset "${!CARGO_PROFILE@}" CARGO_TARGET_DIR CARGO_INCREMENTAL && bindings/js/build)
  mkdir -p "$away/js/node_modules/muster-crowd"
  cp -R bindings/js/{package.json,dist} "$away/js/node_modules/muster-crowd"
  cp bindings/replay/replay.mjs "$away/js"
  launcher javascript node "$away/js/replay.mjs"
}
