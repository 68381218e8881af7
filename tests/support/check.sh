#!/bin/sh
# check.sh RESULT COMMAND...
# Runs one check and prints a line about it, with its output only if it failed. The output stays in
# RESULT.log, and the numbers of tests passed, failed and skipped in RESULT.
set -u
result=$1
shift
mkdir -p "$(dirname "$result")"

started=$(date +%s)
"$@" >"$result.log" 2>&1 </dev/null
status=$?
seconds=$(($(date +%s) - started))

# cmocka and node:test count their own tests; any other command is one test.
awk -v status="$status" '
    /^\[ +OK \] / { passed++ }
    /^\[  FAILED  \] .*test\(s\), listed below/ { sub(/ test\(s\).*/, ""); failed += $NF }
    NF == 3 && $1 == "ℹ" && $2 == "pass" { passed += $3 }
    NF == 3 && $1 == "ℹ" && ($2 == "fail" || $2 == "cancelled") { failed += $3 }
    NF == 3 && $1 == "ℹ" && $2 == "skipped" { skipped += $3 }
    END {
        if (status != 0 && !failed) failed = 1
        if (passed + failed + skipped == 0) passed = 1
        print passed + 0, failed + 0, skipped + 0
    }' "$result.log" >"$result"
read -r passed failed skipped <"$result"

line=$(printf '%-44s %4d ok %4d s' "${result#*/results/}" "$passed" "$seconds")
[ "$skipped" -eq 0 ] || line="$line  ($skipped skipped)"
if [ "$failed" -eq 0 ]; then
    echo "ok    $line"
    exit 0
fi
printf 'FAIL  %s\n%s\n' "$line" \
    "$(grep -v -e '^ *✔' -e '^ℹ' -e '^\[ RUN' -e '^\[ *OK' "$result.log" | head -n 200 | sed 's/^/      /')"
exit 1
