# What the tests of an installation share. Each prints TAP and can be run by itself.
#
#   bindir, pkgconfigdir   the installation, if PATH and pkg-config do not find it
#   INSTALLCHECK_ON        gpu or sim; by default a GPU that works, else hip-sim, else nothing runs
#   INSTALLCHECK_TARGETS   the targets to compile for; by default those built, or one under hip-sim

# shellcheck disable=SC2034 # the tests use what is set here
set -uo pipefail
export LC_ALL=C
export PATH=${bindir:+$bindir:}$PATH
export PKG_CONFIG_PATH=${pkgconfigdir:+$pkgconfigdir:}${PKG_CONFIG_PATH-}
# The builds below are a user's, not part of the make that started this test.
unset MAKEFLAGS MAKELEVEL MFLAGS

consumers=$(cd "$(dirname "$0")/consumers" && pwd)
work=$(mktemp -d) || exit
trap 'rm -rf "$work"' EXIT
count=0 failures=0

pc() {
    "${PKG_CONFIG:-pkg-config}" "$@"
}

bail_out() {
    echo "Bail out! $1"
    exit 1
}

# Prints a built target that hip-sim runs: its default one, if possible.
simulated_target() {
    local target known
    known=$("${bindir:+$bindir/}hip-sim" --list-gpus 2>/dev/null) || return
    for target in gfx90a "${built_targets[@]}"; do
        if [[ " ${built_targets[*]} " == *" $target "* ]] && grep -qw "^${target%%:*}" <<<"$known"; then
            echo "$target"
            return
        fi
    done
    return 1
}

# Sets place (gpu, sim or nowhere), runner and targets.
choose_place() {
    local wanted=${INSTALLCHECK_ON-} target
    place=nowhere runner=() targets=("${built_targets[@]}")
    if [[ $wanted != sim ]] && hip-samples doctor >"$work/doctor" 2>&1; then
        place=gpu
    elif [[ $wanted != gpu ]] && target=$(simulated_target); then
        place=sim runner=(hip-sim --gpu "${target%%:*}") targets=("$target")
    elif [[ $wanted ]]; then
        bail_out "INSTALLCHECK_ON is '$wanted', but nothing can run there"
    fi
    read -ra targets <<<"${INSTALLCHECK_TARGETS:-${targets[*]}}"
    echo "# compiling for ${targets[*]}, running on: ${runner[*]:-$place}"
}

# Marks the current check as skipped, unless it goes on to fail.
skip() {
    echo "$1" >"$work/skip"
}

# Ends the current check as skipped unless these programs are installed.
need() {
    local program
    for program; do
        if ! command -v "$program" >/dev/null; then
            skip "$program is not installed"
            exit 0
        fi
    done
}

fail() {
    echo "$1"
    exit 1
}

# run PROGRAM...: each must exit 0 and say that it passed.
run() {
    local program
    if [[ $place == nowhere ]]; then
        ls "$@"
        skip "it builds, but there is no usable GPU and no hip-sim for its targets"
        return
    fi
    for program; do
        timeout 120 "${runner[@]}" "$program" | tee output
        grep -qx 'PASSED!' output
    done
}

# check DESCRIPTION COMMAND...: one result. COMMAND runs in an empty folder, under set -e.
check() {
    local description=$1 status
    shift
    count=$((count + 1))
    rm -f "$work/skip"
    mkdir "$work/$count"
    (
        set -ex
        cd "$work/$count"
        "$@"
    ) >"$work/log" 2>&1 </dev/null
    status=$?
    if ((status)); then
        failures=$((failures + 1))
        echo "not ok $count - $description"
        sed 's/^/# /' "$work/log"
    elif [[ -f $work/skip ]]; then
        echo "ok $count - $description # SKIP $(<"$work/skip")"
    else
        echo "ok $count - $description"
    fi
    rm -rf "${work:?}/$count"
}

finish() {
    echo "1..$count"
    ((failures == 0))
}

# link ORDER PACKAGES COMPILER... -- INPUT...
# Makes ./program, with the flags of the packages first, last or twice.
# shellcheck disable=SC2086 # PACKAGES is a list
link() {
    local order=$1 packages=$2 flags compiler=()
    shift 2
    read -ra flags < <(pc --cflags --libs $packages)
    while [[ $1 != -- ]]; do
        compiler+=("$1")
        shift
    done
    shift
    case $order in
    first) "${compiler[@]}" "${flags[@]}" "$@" -o program ;;
    last) "${compiler[@]}" "$@" -o program "${flags[@]}" ;;
    twice) "${compiler[@]}" "${flags[@]}" "$@" -o program "${flags[@]}" ;;
    esac
    has_no_executable_stack program
}

# compile PACKAGE ARGUMENT...: compiles with hipcc into the folder that all checks share.
compile() {
    local flags
    read -ra flags < <(pc --cflags "$1")
    shift
    (cd "$work" && "${hipcc[@]}" "${flags[@]}" -c "$@")
}

needed_libraries() {
    readelf --dynamic "$1" | sed -n 's/.*(NEEDED).*\[\(.*\)\]/\1/p'
}

has_no_executable_stack() {
    [[ $(readelf --program-headers --wide "$1" | awk '$1 == "GNU_STACK" { print $7 }') == RW ]] ||
        fail "$1 has an executable stack"
}

pc --exists hip-samples || bail_out "pkg-config does not find hip-samples: run make install first"
platform=$(pc --variable=platform hip-samples)
libdir=$(pc --variable=libdir hip-samples)
read -ra built_targets < <(pc --variable=offload_arch hip-samples)
choose_place
target_flags=("${targets[@]/#/--offload-arch=}")
read -ra cc <<<"${CC:-cc}"
read -ra hipcc < <(pc --variable=hipcc hip-samples)
hipcc+=("${target_flags[@]}")
