#!/usr/bin/env bats
# The catalog, the READMEs and the index must tell the truth about the sources.

setup() {
    samples=${top_srcdir:?}/samples
    mapfile -t names < <(awk '/^[[:alnum:]]/ { print $1 }' "$samples/catalog")
    ((${#names[@]} > 0))
}

# Prints the names in the "HIP used" section of a sample's README.
listed_names() {
    sed -n '/^## HIP used/,/^## Where/p' "$samples/$1/README.md" | grep -o "\`[^\`]*\`" | tr -d '`'
}

@test "the catalog lists each sample's folder once" {
    diff <(printf '%s\n' "${names[@]}" | sort) \
        <(find "$samples" -name main.c -printf '%h\n' | sed 's|.*/||' | sort)
}

@test "every README has the outline" {
    for name in "${names[@]}"; do
        diff <(grep '^#' "$samples/$name/README.md") - <<END
# $name
## The idea
## What is checked
## Try this
## HIP used
## Where it runs
END
    done
}

@test "every HIP call in a sample is in its README's list" {
    for name in "${names[@]}"; do
        calls=$("$samples/hip-calls" "$samples/$name")
        unlisted=$(grep -vxFf <(listed_names "$name") <<<"$calls" || true)
        echo "$name does not list: $unlisted"
        [[ $calls && -z $unlisted ]]
    done
}

@test "everything in a README's list is in the sample" {
    for name in "${names[@]}"; do
        while read -r listed; do
            echo "looking for $listed in $name"
            pattern=(-w -e "$listed")
            [[ $listed != '<<<...>>>' ]] || pattern=(-e '<<<')
            grep -rqF "${pattern[@]}" --include='*.[ch]' --include='*.hip' --include='*.ll' \
                --include='*.mk' "$samples/$name"
        done < <(listed_names "$name")
    done
}

@test "docs/course.md is what 'make update-course' writes" {
    diff "$top_srcdir/docs/course.md" <("$samples/make-index" "$samples")
}
