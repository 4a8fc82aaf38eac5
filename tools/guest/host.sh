# shellcheck shell=bash
# Messages, and the programs that recording needs on the host.

say() { echo "record: $*" >&2; }

die() {
    say "$@"
    exit 1
}

bad_usage() {
    say "$* (see --help)"
    exit 2
}

# require PROGRAM:PACKAGE...
require() {
    local pair missing=() as_root=()
    for pair in "$@"; do
        command -v "${pair%%:*}" >/dev/null || missing+=("${pair#*:}")
    done
    ((${#missing[@]})) || return 0

    command -v apt-get >/dev/null || die "please install what Debian packages as: ${missing[*]}"
    if ((EUID != 0)); then
        command -v sudo >/dev/null || die "please run as root: apt-get install ${missing[*]}"
        as_root=(sudo)
    fi
    say "installing ${missing[*]}"
    if ! { "${as_root[@]}" apt-get update -q && "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qy --no-install-recommends "${missing[@]}"; } >&2; then
        die "could not install ${missing[*]}"
    fi
}
