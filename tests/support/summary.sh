#!/bin/sh
# summary.sh RESULT...
# Adds up what check.sh recorded. A check that never ran, as after a failed build, counts as failed.
set -eu
all_passed=0
all_failed=0

echo
for result in "$@"; do
    if [ -f "$result" ]; then
        read -r passed failed _ <"$result"
        [ "$failed" -eq 0 ] || echo "Failed: $result.log"
    else
        passed=0 failed=1
        echo "Not run: ${result#*/results/}"
    fi
    all_passed=$((all_passed + passed))
    all_failed=$((all_failed + failed))
done
echo "$all_passed passed, $all_failed failed"
[ "$all_failed" -eq 0 ] && [ "$all_passed" -gt 0 ]
