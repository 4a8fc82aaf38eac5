# shellcheck shell=bash disable=SC2034,SC2016 # sets tools/record's settings; the guest expands the workloads
# The named cases.

list_cases() {
    cat <<'END'
ls-none         ls -l of 100 files, uncached
ls-mmap         the same with cache=mmap
ls-loose        the same with cache=loose
read            4 MiB read in blocks of 1 MiB
write           2 MiB written in blocks of 64 KiB
small-files     20 new files of 512 bytes
four-cpus       four readers on four areas
pool-full       large reads in a pool of 128 slots
nvme            direct disk I/O, which has a min_align_mask
crowded         disk reads that fail and retry beside a receive ring
limited-device  6 GiB and no forcing: only the 32-bit network card bounces
stock-events    ls -l of 30 files without kprobes
END
}

# read_disk BLOCK COUNT [SKIP]
read_disk() {
    echo "dd if=/dev/nvme0n1 of=/dev/null bs=$1 count=$2${3:+ skip=$3} iflag=direct 2>/dev/null"
}

apply_case() {
    local list='/usr/bin/ls -l /mnt/dir > /dev/null'
    mount_options=msize=131072
    case $1 in
    ls-none) mount_options=msize=262144 entries=100 workload=$list ;;
    ls-mmap) mount_options=noatime,cache=mmap,msize=262144 entries=100 workload=$list ;;
    ls-loose) mount_options=cache=loose,msize=262144 entries=100 workload=$list ;;
    stock-events) mount_options=msize=262144 entries=30 workload=$list events=stock ;;
    read) mount_options=msize=262144 workload='dd if=/mnt/data of=/dev/null bs=1M count=4 2>/dev/null' ;;
    write) workload='dd if=/dev/zero of=/mnt/new bs=64k count=32 2>/dev/null' ;;
    small-files) workload='for i in $(seq 20); do dd if=/dev/zero of=/mnt/f$i bs=512 count=1 2>/dev/null; done' ;;
    four-cpus)
        cmdline=swiotlb=2048,force cpus=4
        workload='for c in $(seq 0 3); do taskset -c $c dd if=/mnt/data of=/dev/null bs=100k count=12 2>/dev/null'
        workload+=' & done; wait'
        ;;
    pool-full)
        cmdline=swiotlb=128,force mount_options=msize=512000
        workload='for b in 64k 400k 128k 300k 3000; do dd if=/mnt/data of=/dev/null bs=$b count=3 2>/dev/null; done'
        ;;
    nvme)
        cmdline=swiotlb=1024,force nvme=true entries=5
        workload="$(read_disk 512 20); $(read_disk 4096 20); $(read_disk 6144 20); $(read_disk 128k 4); $list; "
        workload+='dd if=/dev/zero of=/dev/nvme0n1 bs=3584 count=30 oflag=direct 2>/dev/null'
        ;;
    crowded)
        cmdline=swiotlb=512,force nvme=true nic=true setup='ip link set eth0 up'
        workload="$(read_disk 200k 6 0) & $(read_disk 120k 6 6) & $(read_disk 200k 6 12) & "
        workload+="$(read_disk 6144 6 18) & $(read_disk 60k 6 24) & wait; ip link set eth0 down"
        ;;
    limited-device)
        cmdline='' memory=6G nic=true entries=5
        workload="ip link set eth0 up; $list; ip link set eth0 down"
        ;;
    *) bad_usage "no case is named '$1'; --list shows them" ;;
    esac
}
