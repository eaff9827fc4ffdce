#!/usr/bin/env bash
# The part of ./dev that checks the conformance programs on other compilers and processors. Each build
# also writes a save and two replays, and must then read every other's.
# shellcheck disable=SC2154 # root and the lists of packages come from ./dev

matrix_builds=(gcc-O0 gcc-v3 one-thread clang-libc++ aarch64 conda windows wasm crossplay csharp wheel npm browsers)

# Unpacks the libraries that an aarch64 program needs, leaving the system's own packages alone.
fetch_aarch64_libraries() {
    export TAKT_SYSROOT=$root/.deps/aarch64
    [[ -d $TAKT_SYSROOT/usr ]] && return
    say "unpacking oneTBB and zstd for aarch64 into .deps/"
    local work=$TAKT_SYSROOT/apt package
    mkdir -p "$work/lists/partial" "$work/cache"
    local options=(-qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Dir::Cache="$work/cache"
        -o Dir::State::Lists="$work/lists" -o Dir::State::status=/dev/null -o APT::Sandbox::User="$(id -un)")
    apt-get "${options[@]}" update >&2
    (cd "$work" && apt-get "${options[@]}" download libtbb-dev libtbb12 libtbbmalloc2 libtbbbind-2-5 \
        libzstd-dev libzstd1 >&2)
    for package in "$work"/*.deb; do
        dpkg-deb -x "$package" "$TAKT_SYSROOT"
    done
    rm -rf "$work"
}

fetch_conda_toolchain() {
    conda=$root/.deps/conda
    [[ -d $conda/lib/cmake/Catch2 && -f $conda/include/rapidcheck.h && -f $conda/include/unicode/ucnv.h ]] && return
    say "installing GCC, Boost and Catch2 from conda-forge into .deps/"
    rm -rf "$conda"
    micromamba create -y -q -p "$conda" -c conda-forge gxx libboost-devel catch2 rapidcheck \
        tbb-devel spdlog xxhash zstd zlib icu cli11 libutf8proc >&2
    # conda-forge has no Random123, which is only headers.
    cp -r /usr/include/Random123 "$conda/include"
}

# python_environment NAME PACKAGES...
python_environment() {
    [[ -x $root/.deps/$1/bin/python ]] && return
    say "installing ${*:2} from conda-forge into .deps/"
    micromamba create -y -q -p "$root/.deps/$1" -c conda-forge pip pandas cloudpickle joblib tqdm \
        pytest networkx matplotlib-base "${@:2}" >&2
}

# Builds the wheel, and checks it outside the checkout: with NumPy 2 and the optional packages, with
# NumPy 1, and as pip builds it from the last commit.
check_wheel() {
    need git
    python_environment numpy2 python=3.12 'numpy>=2' scikit-build-core pybind11 gymnasium salib polars \
        pyarrow distributed
    python_environment numpy1 python=3.12 'numpy<2'
    local work=$root/build-matrix/wheel scratch environment
    local pip=(-m pip -q --disable-pip-version-check) offline=(--no-build-isolation --no-deps --no-index)
    export CMAKE_CXX_COMPILER_LAUNCHER=ccache CCACHE_BASEDIR=$root
    scratch=$(mktemp -d)
    rm -f "$work"/*.whl
    "$root/.deps/numpy2/bin/python" "${pip[@]}" wheel "${offline[@]}" -C build-dir="$work/build" -w "$work" "$root"
    for environment in numpy2 numpy1 git; do
        "$root/.deps/${environment/git/numpy2}/bin/python" -m venv --system-site-packages "$scratch/$environment"
        (
            cd "$scratch" || exit
            PATH=$scratch/$environment/bin:$PATH
            [[ $environment == git ]] && source=git+file://$root || source=$(echo "$work"/*.whl)
            CCACHE_BASEDIR=$scratch TMPDIR=$scratch python "${pip[@]}" install "${offline[@]}" "$source"
            python "$root/conformance/first.py" | diff "$root/conformance/first.py.expected" -
            takt run wealth --ticks 1 >/dev/null
            [[ $environment == git ]] || python -B -m pytest -q -p no:cacheprovider "$root/tests/frontends/python"
        )
    done
    rm -rf "$scratch"
}

# Lints the TypeScript of the client and the page, builds the client with the current compiler, and tests the packed package.
check_npm_package() {
    need "${js_packages[@]}" node-ws
    command -v npm >/dev/null || need npm
    build
    local work=$root/build-matrix/npm quietly=(--silent --no-audit --no-fund)
    rm -rf "$work"
    mkdir -p "$work/user"
    cp -r "$root/frontends/js" "$work/source"
    if command -v micromamba >/dev/null; then
        build_wasm
        add_wasm_to_package "$work/source"
    fi
    (cd "$work/source" && npm install "${quietly[@]}" && npm pack --silent >/dev/null)
    cp -r "$root/frontends/pages" "$work/source/pages"
    sed -i 's|../js/src|../src|' "$work/source/pages/tsconfig.json"
    (cd "$work/source" && npx eslint src wasm pages)
    npm install "${quietly[@]}" --prefix "$work/user" "$work"/source/*.tgz
    TAKT=$root/build/takt TAKT_CLIENT=$work/user/node_modules/takt-client/dist/index.js \
        NODE_PATH=/usr/share/nodejs node "$root/tests/frontends/js/client_test.mjs"
    ! command -v micromamba >/dev/null ||
        (cd "$work/user" && node --input-type=module -e "(await (await import('takt-client/wasm')).load()).model('bank').start().tick()")
}

# Repeats the page's tests in Firefox, and in both browsers checks each screen with axe-core.
check_browsers() {
    need "${test_packages[@]}"
    command -v npm >/dev/null || need npm
    configure test
    compile build takt_command
    compile build takt_fickle
    [[ -x $root/.deps/firefox/bin/geckodriver ]] ||
        micromamba create -y -q -p "$root/.deps/firefox" -c conda-forge firefox geckodriver >&2
    [[ -d $root/.deps/axe ]] || npm install --prefix "$root/.deps/axe" --silent --no-audit --no-fund axe-core@4
    local firefox
    for firefox in '' "$root/.deps/firefox/bin"; do
        TAKT=$root/build/takt TAKT_FIREFOX=$firefox TAKT_AXE=$root/.deps/axe/node_modules/axe-core/axe.min.js \
            TAKT_FICKLE=$root/build/tests/frontends/explorer/takt_fickle \
            PYTHONPATH=$root/tests/frontends/server:$root/tests/frontends/explorer:$root/tests/support \
            "$debian_python" -B -m unittest page_test mishaps_test explorer_test report_test
    done
}

# Compares another platform with the native build: tests/platforms/NAME_test.py.
check_platform() {
    need "${test_packages[@]}"
    configure test
    compile build takt_command
    compile build conformance_peer
    TAKT=$root/build/takt TAKT_PEER=$root/build/conformance/conformance_peer TAKT_WASM=$root/build/wasm \
        TAKT_WINDOWS=$root/build-matrix/windows NODE_PATH=/usr/share/nodejs \
        PYTHONPATH=$root/tests/platforms:$root/tests/frontends/server:$root/tests/support \
        "$debian_python" -B -m unittest "$1_test"
}

# Builds and tests one of the builds that need more than a compiler's options.
check_special() {
    case $1 in
        windows)
            use_wine
            configure_windows
            ;;
        wasm) build_wasm ;;
        crossplay)
            use_wine
            build_wasm
            configure_windows
            compile build-matrix/windows conformance_peer
            ;;
        csharp) need mono-mcs mono-runtime ;;
    esac
    [[ $1 != w* ]] || run_conformance "$1"
    check_platform "$1"
}

run_conformance() {
    compile "build-matrix/$1"
    ctest --test-dir "$root/build-matrix/$1" --parallel "$(cores)" --output-on-failure -E 'package|misuse'
    conformance_files "$1" write "$root/build-matrix/$1"
    checked+=("$1")
}

# Sets `options` to the CMake arguments of a build. Fails if this machine cannot have it.
matrix_options() {
    case $1 in
        gcc-O0) options=(-DCMAKE_CXX_COMPILER=g++ -DCMAKE_BUILD_TYPE=Debug -DCMAKE_CXX_FLAGS_DEBUG=-O0) ;;
        gcc-v3)
            grep -qw avx2 /proc/cpuinfo || return 1
            options=(-DCMAKE_CXX_COMPILER=g++ -DCMAKE_CXX_FLAGS=-march=x86-64-v3)
            ;;
        one-thread) options=(-DCMAKE_CXX_COMPILER=g++ -DTAKT_WITH_TBB=OFF -DCMAKE_DISABLE_FIND_PACKAGE_TBB=ON) ;;
        clang-libc++)
            # libc++ has the range algorithms from version 16.
            need clang-16 libc++-16-dev libc++abi-16-dev
            options=(-DCMAKE_CXX_COMPILER=clang++-16 -DCMAKE_CXX_FLAGS=-stdlib=libc++ -DTAKT_HEADER_ONLY_SPDLOG=ON)
            ;;
        aarch64)
            need g++-aarch64-linux-gnu qemu-user
            fetch_aarch64_libraries
            options=(--toolchain "$root/cmake/aarch64.cmake" -DTAKT_HEADER_ONLY_SPDLOG=ON)
            ;;
        conda)
            command -v micromamba >/dev/null || return 1
            fetch_conda_toolchain
            options=(-DCMAKE_CXX_COMPILER="$conda/bin/g++" -DCMAKE_PREFIX_PATH="$conda" -DTAKT_BUILD_CLI=ON -DTAKT_BUILD_TESTS=ON
                -DTAKT_BUILD_SCRIPT=OFF -DTAKT_BUILD_SERVER=OFF -DTAKT_WITH_MPI=OFF)
            ;;
        *)
            say "there is no build $1: choose from ${matrix_builds[*]}"
            exit 2
            ;;
    esac
}

# conformance_files BUILD [ARGUMENTS...]
conformance_files() {
    local program=$root/build-matrix/$1/conformance/conformance_files
    case $1 in
        aarch64) qemu-aarch64 -L /usr/aarch64-linux-gnu "$program" "${@:2}" ;;
        windows) wine "$program.exe" "${@:2}" | tr -d '\r' ;;
        wasm) node "$program.js" "${@:2}" ;;
        *) "$program" "${@:2}" ;;
    esac
}

matrix() {
    need "${build_packages[@]}"
    (($# != 0)) || set -- "${matrix_builds[@]}"
    local build other options checked=()
    for build in "$@"; do
        if [[ $build == browsers ]] && command -v micromamba >/dev/null; then
            check_browsers
            say "the page works in Chromium and Firefox, and axe-core finds no fault"
            continue
        fi
        if [[ $build =~ ^(windows|csharp)$ ]] || { [[ $build =~ ^(wasm|crossplay)$ ]] && command -v micromamba >/dev/null; }; then
            check_special "$build"
            say "$build passes its tests"
            continue
        fi
        if [[ $build == npm ]]; then
            check_npm_package
            say "the npm package passes its linter and its tests"
            continue
        fi
        if [[ $build == wheel ]] && command -v micromamba >/dev/null; then
            check_wheel
            say "the wheel works with NumPy 1 and 2, and from a git URL"
            continue
        fi
        if [[ $build =~ ^(wheel|browsers|wasm|crossplay)$ ]] || ! matrix_options "$build"; then
            say "leaving out $build, which needs AVX2 or micromamba"
            continue
        fi
        say "building $build"
        configure release -B "$root/build-matrix/$build" -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=12 \
            -DTAKT_BUILD_CLI=OFF -DTAKT_BUILD_CONFORMANCE=ON -DTAKT_INSTALL=OFF "${options[@]}"
        run_conformance "$build"
    done
    for build in "${checked[@]}"; do
        for other in "${checked[@]}"; do
            conformance_files "$build" "$root/build-matrix/$other" | diff "$root/conformance/files.expected" -
        done
    done
    ((${#checked[@]} == 0)) || say "these give the same bytes, and verify each other's replays: ${checked[*]}"
}
