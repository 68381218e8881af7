#!/bin/sh
# run.sh BUILD SECONDS [TARGET...]
# Fuzzes each target, or all that have seeds in BUILD/corpus, and prints a line about it.
set -u
build=$1 seconds=$2
shift 2
[ $# -gt 0 ] || set -- "$build"/corpus/*
mkdir -p "$build/findings" "$build/logs"

status=0
for target in "$@"; do
    target=${target##*/}
    log=$build/logs/$target
    mkdir -p "$build/corpus/$target"
    if FLAMECITE_FUZZ=$target "$build/fuzzer" "$build/corpus/$target" -max_total_time="$seconds" \
        -timeout=20 -entropic=0 -rss_limit_mb=2048 -close_fd_mask=2 -print_final_stats=1 \
        -artifact_prefix="$build/findings/$target-" >"$log" 2>&1; then
        printf 'ok    %-24s %s\n' "$target" "$(grep '^Done' "$log")"
    else
        printf 'FAIL  %-24s see %s\n' "$target" "$log"
        status=1
    fi
done
exit "$status"
