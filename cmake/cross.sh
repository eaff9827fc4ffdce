#!/usr/bin/env bash
# The part of ./dev that builds for WebAssembly and for Windows.
# shellcheck disable=SC2154 # root and the lists of packages come from ./dev

# Unpacks Debian's source packages of the libraries that have no build for those targets.
fetch_sources() {
    sources=$root/.deps/sources
    [[ -d $sources/utf8proc ]] && return
    need dpkg-dev
    say "unpacking the sources of Lua, zstd and utf8proc into .deps/"
    local work=$sources/apt package
    rm -rf "$sources"
    mkdir -p "$work/lists/partial" "$work/cache" "$work/none"
    # shellcheck disable=SC2016 # apt expands these.
    apt-get indextargets --format 'deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $(REPO_URI) $(RELEASE) main' \
        'Origin: Debian' 'Component: main' | sort -u >"$work/sources.list"
    local options=(-qq -o Dir::Etc::SourceList="$work/sources.list" -o Dir::Etc::SourceParts="$work/none"
        -o Dir::Cache="$work/cache" -o Dir::State::Lists="$work/lists" -o APT::Sandbox::User="$(id -un)")
    apt-get "${options[@]}" update >&2
    for package in lua5.4 libzstd utf8proc; do
        (cd "$work" && apt-get "${options[@]}" source --download-only "$package" >&2)
        dpkg-source -q --no-copy -x "$work/$package"_*.dsc "$sources/$package" >&2
    done
    rm -rf "$work"
}

# configure_cross TARGET [CMAKE ARGUMENTS...]
configure_cross() {
    fetch_sources
    configure release -B "$root/build-matrix/$1" -DTAKT_SOURCES="$sources" -DTAKT_WITH_TBB=OFF -DTAKT_WITH_MPI=OFF \
        -DTAKT_BUILD_SERVER=OFF -DTAKT_BUILD_LINK=OFF -DTAKT_BUILD_SCRIPT=ON -DTAKT_BUILD_C=ON \
        -DTAKT_BUILD_CONFORMANCE=ON -DTAKT_INSTALL=OFF "${@:2}"
}

configure_wasm() {
    need "${build_packages[@]}" "${js_packages[@]}"
    local emscripten=$root/.deps/emscripten
    if [[ ! -x $emscripten/bin/emcc ]]; then
        command -v micromamba >/dev/null || { say "install micromamba, which fetches Emscripten"; exit 1; }
        say "installing Emscripten 4.0.9 from conda-forge into .deps/"
        micromamba create -y -q -p "$emscripten" -c conda-forge emscripten=4.0.9 >&2
    fi
    # Emscripten needs its own Python. Nothing else here may find that, or its Clang.
    export EMSDK_PYTHON=$emscripten/bin/python3
    configure_cross wasm --toolchain "$emscripten/lib/emscripten-4.0.9/cmake/Modules/Platform/Emscripten.cmake" \
        -DCMAKE_CXX_FLAGS_RELEASE="-O2 -DNDEBUG" -DTAKT_BUILD_CLI=OFF \
        -DTAKT_WASM_OPT="$emscripten/bin/wasm-opt" -DTAKT_WASM_FOLDER="$root/build/wasm"
}

build_wasm() {
    configure_wasm
    compile build-matrix/wasm takt_wasm
    add_wasm_to_package "$root/build/js"
    say "the module is build/wasm/index.js"
}

# The npm package has the module without the game.
add_wasm_to_package() {
    mkdir -p "$1/dist/wasm"
    cp "$root"/build/wasm/*.{js,ts,wasm} "$1/dist/wasm"
}

configure_windows() {
    need "${build_packages[@]}" g++-mingw-w64-x86-64-posix libz-mingw-w64-dev
    configure_cross windows --toolchain "$root/cmake/windows.cmake"
}

build_windows() {
    configure_windows
    compile build-matrix/windows takt_command
    compile build-matrix/windows takt_c
    mkdir -p "$root/build/windows"
    cp "$root"/build-matrix/windows/{takt.exe,takt.dll} "$root/include/takt/takt.h" "$root/build/windows"
    say "takt.exe, takt.dll and takt.h are in build/windows"
}

use_wine() {
    need wine wine64
    export WINEPREFIX=$root/.deps/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml=' LC_ALL=C.UTF-8
    [[ -d $WINEPREFIX ]] || wineboot --init >&2
}
