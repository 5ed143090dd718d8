# Throwaway Debian roots, for debian/check-in-roots and .ci/in-root. Each of those starts itself
# again inside a root, so this file is read on both sides.

step() {
    printf '\n==== %s (at %d s)\n' "$1" "$SECONDS"
}

fail() {
    echo "${0##*/}: $1" >&2
    exit 1
}

#### Outside.

# in_new_root SUITE VARIANT FOLDER COMMAND [MMDEBSTRAP-OPTION...]
# Makes a root under TMPDIR, copies FOLDER to its /check and runs COMMAND there. mmdebstrap removes
# the root afterwards, also after a failure, and its mounts end with the namespace.
# shellcheck disable=SC2016 # mmdebstrap passes the root to each hook as $1
in_new_root() {
    local suite=$1 variant=$2 folder=$3 command=$4 apt_options
    shift 4
    # What this machine's apt needs to reach a mirror and accept it, the root's apt needs too.
    apt_options=$(apt-config dump --no-empty Acquire::{http,https,Check-Date,Check-Valid-Until})
    unshare --mount mmdebstrap --variant="$variant" --include=passwd --format=null \
        --dpkgopt=force-unsafe-io ${apt_options:+--aptopt="$apt_options"} \
        --customize-hook='mkdir "$1/check"' \
        --customize-hook="sync-in '$folder' /check" \
        --customize-hook='chroot "$1" useradd --create-home user' \
        --customize-hook="chroot \"\$1\" env --unset=TMPDIR --chdir=/home/user $command" \
        "$@" "$suite" /dev/null
}

#### Inside.

require_root_of_our_own() {
    [[ $0 == /check/* ]] || fail "$1 is only for use inside a root"
}

apt_install() {
    apt-get install --yes --quiet=2 "$@" >/dev/null
}

# as_user [NAME=VALUE...] COMMAND...
as_user() {
    setpriv --reuid user --regid user --init-groups --reset-env env LC_ALL=C.UTF-8 "$@"
}
