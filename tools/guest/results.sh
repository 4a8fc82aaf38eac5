# shellcheck shell=bash disable=SC2154 # the settings are those of tools/record
# Turns what the guest sent into a recording, or into a row of boots.tsv.

# Where machine.sh plugs the disk in.
readonly nvme_address=0000:00:07.0

# from_guest NAME: one of the files that init leaves.
from_guest() { cat "$work/out/.guest/$1"; }

check_guest() {
    local reports=$work/out/.guest
    if [[ -s $reports/output ]]; then
        from_guest output >&2
    fi
    if [[ -f $reports/error ]]; then
        from_guest dmesg | tail -n 3 >&2
        die "in the guest: $(from_guest error)"
    fi
}

memory_text() {
    if ((memory_mib % 1024)); then echo "$memory_mib MiB"; else echo "$((memory_mib / 1024)) GiB"; fi
}

print_boot_row() {
    local slots areas area_slots force log forced=(false true)
    slots=$(from_guest slots)
    read -r areas area_slots force < <(from_guest geometry) || die "the probe of the pool did not fire"
    ((force <= 1 && area_slots == (areas ? slots / areas : slots))) ||
        die "this kernel lays out its pool differently: read $areas areas of $area_slots for $slots slots"
    log=$(from_guest dmesg |
        awk '/software IO TLB|PCI-DMA/ { sub(/^\[[^]]*\] /, ""); printf "%s%s", bar, $0; bar = " | " }')
    if $header; then
        printf 'kernel\tcmdline\tcpus\tmemory\tslots\tareas\tforce_bounce\tlog\n'
    fi
    printf '%s\t%s\t%s\t%s\t%s\t%s\t%s\t%s\n' \
        "$kernel" "$cmdline" "$cpus" "$(memory_text)" "$slots" "$areas" "${forced[force]}" "$log"
}

json_string() {
    local text=${1//\\/\\\\}
    text=${text//\"/\\\"}
    text=${text//$'\n'/\\n}
    text=${text//$'\r'/\\r}
    printf '"%s"' "${text//$'\t'/\\t}"
}

workload_ns() {
    from_guest trace | awk '
        / tracing_mark_write: begin$/ && !begin { begin = $(NF - 2) + 0 }
        / tracing_mark_write: end$/ { end = $(NF - 2) + 0 }
        END { if (end) printf "%.0f", (end - begin) * 1e9; else printf "null" }'
}

print_meta() {
    local timing=
    if [[ $events == none ]]; then
        timing=$',\n "workload_ns": '$(workload_ns)
    fi
    cat <<END
{
 "kernel": "$kernel",
 "release": "$(from_guest release)",
 "cmdline": $(json_string "$cmdline"),
 "cpus": $cpus,
 "memory": "$(memory_text)",
 "slots": $(from_guest slots),
 "mount": $(json_string "$(from_guest mount)"),
 "entries": ${entries:-null},
 "workload": $(json_string "$workload")$timing
}
END
}

missed_hits() { from_guest profile | awk '{ sum += $3 } END { print sum + 0 }'; }

check_trace() {
    local lost missed
    lost=$(from_guest trace | awk -F '[ /]+' '/^# entries-in-buffer/ { print $5 - $4 }')
    ((lost == 0)) || die "the trace buffer overflowed and lost $lost events: raise --buffer"
    missed=$(missed_hits)
    ((missed == 0)) || say "warning: the probes missed $missed hits, so ops.tsv may not replay; raise --attempts"
}

write_recording() {
    local status
    check_trace
    status=$(from_guest status)
    ((status == 0)) || say "the workload exited with status $status"

    # An earlier recording's files must not pass for this one's.
    rm -f "$output"/{trace.txt.gz,ops.tsv,trace.dat}
    find "$work/out" -mindepth 1 -maxdepth 1 ! -name .guest -exec cp -r -t "$output" {} +
    print_meta >"$output/meta.json"
    from_guest dmesg | grep -E 'Linux version|swiotlb|IO TLB|DMA|9p|nvme' >"$output/dmesg.txt"
    if [[ $events != none ]]; then
        from_guest trace | gzip -9n >"$output/trace.txt.gz"
    fi
    if [[ $events == probes ]]; then
        from_guest trace | awk -v nvme="$nvme_address" -f "$guest/ops.awk" >"$output/ops.tsv"
    fi
    say "wrote $output"
}
