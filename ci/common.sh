# shellcheck shell=bash
# Sourced by every script here. Builds, caches and the Python environment all live under build/.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
builds=${CLVIEW_BUILD_DIR:-$root/build}
jobs=$(nproc)
requirements=$root/ci/requirements.txt

# What building the library, the tool and the examples needs, and a device to run them on.
build_packages=(build-essential cmake ninja-build pkg-config ocl-icd-opencl-dev pocl-opencl-icd
    libclblast-dev libzip-dev libxxhash-dev libutf8proc-dev libpng-dev libdlpack-dev
    librandom123-dev libvkfft-dev uthash-dev)
test_packages=(check oclgrind)

say() {
    printf '==> %s\n' "$*" >&2
}

die() {
    printf 'error: %s\n' "$*" >&2
    exit 1
}

# need PACKAGE...: installs those that are missing, saying so first.
need() {
    command -v apt-get >/dev/null ||
        die "this script installs packages with apt; docs/building.md has the steps for other systems"
    local package installed missing=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=300)
    # A package may be installed under its own name or provided by another.
    installed=$(dpkg-query -W -f '${db:Status-Status} ${Package} ${Provides}\n' | grep '^installed ' | tr ',\n' ' ')
    for package in "$@"; do
        [[ $installed == *" $package "* ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    if ((EUID == 0)); then
        say "Installing with apt: ${missing[*]}"
    else
        command -v sudo >/dev/null || die "as root, run: apt-get install ${missing[*]}"
        say "Installing with apt, through sudo: ${missing[*]}"
        apt=(sudo "${apt[@]}")
    fi
    # One unreachable third-party source must not stop the installation.
    "${apt[@]}" update >&2 || say "apt-get update failed; trying the lists already here"
    "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >&2
}

# configure NAME [CMAKE OPTION...]: sets up build/NAME.
configure() {
    need "${build_packages[@]}"
    local testing=()
    if [[ " $* " != *" -DBUILD_TESTING=OFF "* ]]; then
        need "${test_packages[@]}"
        testing=(-DBUILD_TESTING=ON -DCLVIEW_TEST_CACHE="$builds/cache")
    fi
    cmake -S "$root" -B "$builds/$1" -G Ninja --log-level=WARNING "${testing[@]}" "${@:2}" >&2
}

# build NAME [CMAKE OPTION...]: configures build/NAME and builds all of it.
build() {
    configure "$@"
    cmake --build "$builds/$1" -j "$jobs" >&2
}

# build_targets TARGET...: builds those of build/release. A new folder is set up without the tests,
# which spares their packages. An existing one keeps its settings, so that nothing is built twice.
build_targets() {
    need "${build_packages[@]}"
    [[ -e $builds/release/build.ninja ]] || configure release -DBUILD_TESTING=OFF
    cmake --build "$builds/release" -j "$jobs" --target "$@" >&2
}

# run_tests NAME [CTEST OPTION...]
run_tests() {
    (cd "$builds/$1" && ctest -j "$jobs" --output-on-failure --no-tests=error "${@:2}")
}

# has_findings LOG. Oclgrind prints its findings and still exits with 0.
has_findings() {
    grep -Eq 'Kernel:|OCLGRIND FATAL|Oclgrind - |divergence' "$1"
}

# Sets $python to an interpreter that has the packages in the file $requirements.
python_env() {
    need python3 python3-venv
    python=$builds/venv/bin/python
    [[ -x $builds/venv/bin/pip ]] || /usr/bin/python3 -m venv "$builds/venv"
    "$python" -m pip install --quiet --disable-pip-version-check -r "$requirements" >&2
}

# Sets $scratch to a new folder outside the checkout, which is removed on exit.
make_scratch() {
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
}
