# Installing what is missing, timing commands, and running them side by side. The other scripts source this.
# shellcheck shell=bash

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit
PATH="$PATH:$HOME/.cargo/bin"

# Asks a question on a terminal, and succeeds unless the answer is no. With no terminal it succeeds.
agreed() {
    local answer=y
    if [ -t 0 ]; then read -r -p "$1 [Y/n] " answer; fi
    [[ ! $answer =~ ^[Nn] ]]
}

# Installs those of the named Debian packages that are missing. Other systems are left to their owners.
need_packages() {
    command -v apt-get >/dev/null || return 0
    local package missing=() as_root=()
    for package in "$@"; do
        dpkg-query -W -f='${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    agreed "Install ${missing[*]} with apt?" || return 0
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    # One stale source should not stop an install from the others.
    "${as_root[@]}" apt-get update -qq || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# Installs Python packages, each as NAME==VERSION, into an environment under target.
need_python_packages() {
    need_packages python3-venv
    [ -x target/python/bin/pip ] || python3 -m venv target/python
    target/python/bin/pip install --quiet --disable-pip-version-check "$@"
}

# Installs npm packages into the folder under target that is named first. Each package is given as NAME@VERSION.
need_node_packages() {
    command -v npm >/dev/null || need_packages npm
    npm install --silent --no-audit --no-fund --no-save --prefix "target/$1" "${@:2}"
}

# Installs what building and running terrakiln need: Rust, a C compiler, a Vulkan driver and the X11 libraries.
need_basics() {
    need_packages gcc libc6-dev libvulkan1 mesa-vulkan-drivers \
        libx11-6 libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0
    command -v cargo >/dev/null && return
    if ! agreed "Install Rust with rustup?"; then
        echo "terrakiln needs Rust: see https://rustup.rs" >&2
        exit 1
    fi
    need_packages curl ca-certificates
    curl --proto '=https' --tlsv1.2 -sSf https://sh.rustup.rs | sh -s -- -y --no-modify-path
}

# Lets `cross_cargo` build for these targets: by rustup, or else with conda-forge's Rust under target.
need_targets() {
    local target missing=() packages=(rust=1.96.0)
    CROSS_PATH=$PWD/target/rust/bin:$PATH
    for target in "$@"; do
        [ -d "$(PATH=$CROSS_PATH rustc --print target-libdir --target "$target")" ] || missing+=("$target")
        packages+=("rust-std-$target=1.96.0")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    if ! agreed "Install Rust's library for ${missing[*]}?"; then exit 1; fi
    [ ! -d target/rust ] && rustup target add "${missing[@]}" && return
    if ! command -v micromamba >/dev/null; then
        echo "Rust's library for ${missing[*]} is needed, and neither rustup nor micromamba can get it" >&2
        exit 1
    fi
    local verb=create
    [ ! -d target/rust ] || verb=install
    micromamba "$verb" --yes --quiet --prefix "$PWD/target/rust" --channel conda-forge "${packages[@]}"
}

# Runs cargo with the toolchain that `need_targets` chose.
cross_cargo() {
    PATH=$CROSS_PATH cargo "$@"
}

# Builds the command, with no viewer and unoptimised, for a target that another program will run. Sets CROSS_BUILT to its
# folder. conda-forge lacks some targets' libraries, so where rustup cannot get one it is built from its source.
need_command_for() {
    local target=$1 rust=$PWD/target/rust-source
    local build=(cargo build --locked --profile quick --no-default-features --features cli --bin terrakiln)
    build+=(--target "$target" --target-dir target/cross)
    export CROSS_BUILT=$PWD/target/cross/$target/quick
    if [ ! -d "$rust" ] && [ ! -d "$(rustc --print target-libdir --target "$target")" ]; then
        agreed "Install Rust's library for $target?" || exit 1
        rustup target add "$target" ||
            micromamba create --yes --quiet --prefix "$rust" --channel conda-forge rust=1.96.0 rust-src=1.96.0
    fi
    if [ -d "$rust" ]; then
        PATH=$rust/bin:$PATH RUSTC_BOOTSTRAP=1 "${build[@]}" -Zbuild-std
    else
        "${build[@]}"
    fi
}

# Installs a C compiler for Windows, and lets `in_wine` run a Windows program. Rust's programs need Wine 9 or later, so
# where the system's is older or missing, Debian sid's is installed under target, which needs root.
need_wine() {
    need_packages gcc-mingw-w64-x86-64-win32 xvfb
    local root=$PWD/target/sid version
    export WINEPREFIX=$PWD/target/wine-prefix WINEDEBUG=-all
    WINE=(wine)
    version=$(wine --version 2>/dev/null) || version=wine-0
    version=${version#wine-}
    [ "${version%%.*}" -lt 9 ] || return 0
    need_packages bubblewrap debootstrap
    [ -x "$root/usr/bin/apt-get" ] || debootstrap --variant=minbase sid "$root"
    [ -x "$root/usr/bin/wine" ] ||
        chroot "$root" apt-get install -y -qq --no-install-recommends wine wine64 libvulkan1 mesa-vulkan-drivers
    WINE=(bwrap --bind "$root" / --proc /proc --dev /dev --ro-bind /sys /sys --bind "$PWD" "$PWD" wine)
}

# Runs a Windows program with the Wine that `need_wine` chose. It sees the repository, and perhaps no other file of ours.
in_wine() {
    "${WINE[@]}" "$@"
}

# Installs Dawn's package for Node.js, which has Tint, Chromium's compiler of WGSL, and sets DAWN to its folder. Sets
# HLSL_COMPILERS to the folder of its compilers for Windows: FXC, which is d3dcompiler_47.dll, and DXC, dxcompiler.dll.
need_shader_compilers() {
    need_node_packages dawn webgpu@0.6.2
    export DAWN=$PWD/target/dawn/node_modules/webgpu
    export HLSL_COMPILERS=$DAWN/dist/win32-x64
}

# Installs the outside programs that the tests check our files, our shaders and our window with.
need_test_tools() {
    need_packages xvfb xkb-data x11-xkb-utils xdotool golly tiled gdal-bin python3-gdal g++ libbox2d-dev spirv-tools
    need_python_packages PyTMX==3.32 pytiled_parser==2.2.9
    need_node_packages node phaser@3.90.0
}

# Installs the linters and type checkers, and the packages whose types they read.
need_linters() {
    need_packages shellcheck
    need_python_packages ruff==0.14.0 mypy==2.5.0 numpy==2.4.6 distributed==2026.11.0
    need_node_packages lint eslint@9.39.5 @eslint/js@9.39.5 globals@17.15.1 typescript@7.1.2
    need_targets wasm32-unknown-unknown
}

# Installs the Python packages that drive the browsers. Then builds the browser version.
need_browser_tests() {
    need_python_packages pytest==9.2.0 pillow==13.0.0 playwright==1.66.1 marionette-driver==3.7.1
    scripts/web --build
}

# Runs a command, and prints how long it took under the name that comes first.
phase() {
    local name=$1 start=$SECONDS
    "${@:2}"
    echo "== $name: $((SECONDS - start)) s"
}

# Sets TERRAKILN to the path of the built command, which the other languages' tests compare with.
need_command() {
    [ -n "${TERRAKILN:-}" ] || cargo build --locked
    export TERRAKILN=${TERRAKILN:-$PWD/target/debug/terrakiln}
}

# Starts a command on the cores that the script leaves idle. `collect` waits for all such, and shows their output.
STARTED=()
LOGS=()
beside() {
    LOGS+=("$(mktemp)")
    # In a process group of its own, all of which ends if the script does.
    set -m
    nice "$@" </dev/null >"${LOGS[${#STARTED[@]}]}" 2>&1 &
    set +m
    STARTED+=($!)
    trap 'kill -- "${STARTED[@]/#/-}" 2>/dev/null || true; rm -f "${LOGS[@]}"' EXIT
}

# Waits for every command that `beside` started, shows their output, and fails if any of them failed.
collect() {
    local job status=0
    for job in "${STARTED[@]}"; do wait "$job" || status=1; done
    trap - EXIT
    cat "${LOGS[@]}"
    rm "${LOGS[@]}"
    STARTED=() LOGS=()
    return $status
}
