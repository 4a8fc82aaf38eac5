# shellcheck shell=bash
# Keeps Debian's kernels, unpacked and never installed, in a cache: one directory a release.

# releases_of SERIES: keeps the input's generic amd64 releases of a series, oldest first.
releases_of() {
    { grep -E "^${1/./\\.}\.[0-9]+(-[0-9]+|\+(deb|bpo)[0-9.+]*)-amd64$" || true; } | sort -V
}

offered_releases() {
    command -v apt-cache >/dev/null || return 0
    apt-cache search --names-only '^linux-image-6\.' | sed 's/^linux-image-\([^ ]*\).*/\1/'
}

# keep_module TREE DESTINATION NAME: copies a module, printing its name after its dependencies'.
keep_module() {
    local tree=$1 destination=$2 name=$3 file dependency
    file=$(find "$tree" -name "${name//[-_]/[-_]}.ko*" -print -quit)
    # No file means that it is built in.
    [[ $file ]] || return 0
    xz -dcf "$file" >"$destination/$name.ko"
    for dependency in $(tr '\0' '\n' <"$destination/$name.ko" | LC_ALL=C sed -n 's/^depends=//p' | tr , ' '); do
        keep_module "$tree" "$destination" "$dependency"
    done
    echo "$name"
}

# fetch_kernel RELEASE DESTINATION SCRATCH
fetch_kernel() {
    local release=$1 destination=$2 scratch=$3 group module
    local -A groups=([share]="virtio_pci 9pnet_virtio 9p" [nvme]=nvme [nic]=e1000)
    say "fetching linux-image-$release"
    mkdir -p "$scratch/kept/modules"
    if ! (cd "$scratch" && apt-get download -q "linux-image-$release") >"$scratch/log" 2>&1; then
        cat "$scratch/log" >&2
        die "could not download linux-image-$release; apt-get update may help"
    fi
    dpkg-deb -x "$scratch"/*.deb "$scratch/tree"
    cp "$scratch/tree/boot/vmlinuz-$release" "$scratch/kept/vmlinuz"
    for group in "${!groups[@]}"; do
        for module in ${groups[$group]}; do
            keep_module "$scratch/tree" "$scratch/kept/modules" "$module"
        done | awk '!seen[$0]++' >"$scratch/kept/modules/$group.order"
    done
    # Renamed into place, so that an interrupted fetch leaves no half kernel.
    mv -T "$scratch/kept" "$destination" 2>/dev/null || [[ -f $destination/vmlinuz ]]
    rm -rf "$scratch"
}

# find_kernel SERIES CACHE SCRATCH: prints the directory of the series' newest release.
find_kernel() {
    local series=$1 cache=$2 scratch=$3 release
    mkdir -p "$cache"
    release=$({ offered_releases && ls "$cache"; } | releases_of "$series" | tail -n 1)
    [[ $release ]] ||
        die "apt offers no linux-image-$series.*-amd64; Debian 12 has it after apt-get update"
    [[ -d $cache/$release ]] || fetch_kernel "$release" "$cache/$release" "$scratch"
    echo "$cache/$release"
}
