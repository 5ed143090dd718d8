#!/usr/bin/env bats
# hip-samples copy, from a made-up installation. `make installcheck` builds real copies.
# shellcheck disable=SC2154 # common.bash sets top_builddir

load ../common

setup() {
    local relative bindir=$BATS_TEST_TMPDIR/a/b/c/d/e/f/bin
    relative=$(sed -n 's/.*BINDIR_TO_SOURCES "\(.*\)"/\1/p' "$top_builddir/tools/generated-paths.h")
    mkdir -p "$bindir"
    sources=$(realpath -m "$bindir/$relative")
    [[ $sources == "$(realpath "$BATS_TEST_TMPDIR")"/* ]] || skip "bindir is too far from datadir"
    mkdir -p "$sources/shfl" "$sources/common" "$sources/support"
    cp "$top_builddir/hip-samples" "$bindir"
    echo main >"$sources/shfl/main.c"
    echo header >"$sources/common/sample.h"
    echo tap >"$sources/support/tap.h"
    chmod a-w "$sources/shfl/main.c"
    PATH=$bindir:$PATH
    cd "$BATS_TEST_TMPDIR" || return
}

@test "copy fills a new folder of any name with files that can be edited" {
    local folder="-my work/\$(touch x); 'shfl'"
    run -0 hip-samples copy SHFL -- "$folder"
    [ "$(cat -- "$folder"/{main.c,common/sample.h,support/tap.h})" = $'main\nheader\ntap' ]
    [[ $(stat -c %A -- "$folder/main.c") == -rw* ]]
    [ ! -e x ]
}

@test "copy takes an empty folder, and leaves any other alone" {
    mkdir work
    run -0 hip-samples copy shfl work
    echo mine >work/main.c
    rm -r work/common
    run -1 hip-samples copy shfl work
    output_has "not empty"
    [ "$(cat work/main.c)" = mine ]
    [ ! -e work/common ]

    run -1 hip-samples copy shfl work/main.c
    [ "$(cat work/main.c)" = mine ]
}

@test "copy makes nothing after wrong usage or without the source" {
    run -2 hip-samples copy shfl
    run -2 hip-samples copy shufl work
    output_has "did you mean 'shfl'"
    run -1 hip-samples copy stream work
    output_has "cannot read the sample's source"
    run -1 "$top_builddir/hip-samples" copy shfl work
    output_has "make install"
    [ ! -e work ]
}
