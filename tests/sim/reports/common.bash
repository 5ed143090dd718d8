# shellcheck source=tests/sim/common.bash
. "$BATS_TEST_DIRNAME/../common.bash"

# shellcheck disable=SC2034 # for the files that load this one
reports=$programs/reports/reports

# Prints where the comment "line: NAME" is, in reports.hip or another file.
place_of() {
    local file=${2:-reports.hip}
    echo "$file:$(grep -n "/\* line: $1 \*/" "$BATS_TEST_DIRNAME/$file" | cut -d : -f 1)"
}

build_library() {
    # shellcheck disable=SC2086 # these hold several words
    ${CC:?} ${HIP_CPPFLAGS-} -shared -fPIC -o libmiddle.so.1 "$BATS_TEST_DIRNAME/middle.c" \
        ${HIP_LIBS:?}
}
