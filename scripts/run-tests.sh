#!/usr/bin/env bash
# Runs the Go test programs of a folder as parallel processes. Tests mostly wait for the driver's
# compiler, which works on one program at a time in a process.
#
#   run-tests.sh FOLDER [PROGRAM...] [-- flags of the programs...]
#
# PROGRAM is a name such as array; the default is all of them. JOBS is the number of processes.
# EXHAUSTIVE=1 tests arrays with every type under every strategy, and OWN_STRATEGY=1 only under the
# device's own. TIER is the last tier of the conformance suite to run, and FORCED=1 adds the strategies
# of GPUs to it. SHARE_PROGRAMS=1 gives the array tests one program cache, for a driver that has none.
# KEEP_LOGS names a folder for the programs' full output.
set -euo pipefail
folder=$(cd "$1" && pwd)
shift
programs=()
while [ $# != 0 ] && [ "$1" != -- ]; do
  programs+=("$folder/$1.test")
  shift
done
[ $# = 0 ] || shift
[ ${#programs[@]} != 0 ] || programs=("$folder"/*.test)
cores=$(getconf _NPROCESSORS_ONLN)
jobs=${JOBS:-$((cores + 1))} # one more, since some tests sleep
logs=$(mktemp -d)
trap 'rm -rf "$logs"' EXIT
export folder logs GORACE="atexit_sleep_ms=0 ${GORACE:-}"

# list_shards deals each program's tests out, and prints "TESTS NAME SHARD PATTERN" for each shard.
# Few large shards share most of what they compile, and many small ones keep many cores busy.
list_shards() {
  local program
  for program in "${programs[@]}"; do
    "$program" -test.list '^(Test|Example|Fuzz)' | awk -v name="$(basename "$program" .test)" -v jobs="$jobs" -v tier="${TIER:-1}" '
      { tests[NR - 1] = $0 }
      END {
        shards = int(NR * jobs / 96) + 1
        if (shards > NR) shards = NR
        if (name ~ /^(fft|matmul|nn|sparse)$/ && jobs > 8) shards = NR # each of its tests compiles programs of its own
        in_parts = name == "conform" && tier == 3 # a family takes minutes, so each job gets a part of all
        if (in_parts) shards = jobs
        for (shard = 0; shard < shards; shard++) {
          pattern = tests[shard]
          for (i = shard + shards; i < NR; i += shards) pattern = pattern "|" tests[i]
          if (in_parts) pattern = ".*"
          print (name == "conform" && tier > 1 ? 2000 : name ~ /^(array|conform|faults|fft|matmul|nn|sparse)$/ ? 1000 + NR : NR), name, shard + 1 "/" shards, "^(" pattern ")$"
        }
      }'
  done
}

# run_shard FLAG... LINE runs one shard, in its package's folder if that is at hand.
run_shard() {
  local name shard pattern log source start=$SECONDS verdict=ok
  read -r _ name shard pattern <<<"${*: -1}"
  log=$logs/$name-${shard%/*}
  source=$(grep "^$name " "$folder/sources" 2>/dev/null) && cd "$folder" && cd "${source#* }"
  [[ $name != @(array|fft|matmul|nn|sparse) ]] || [ -z "${EXHAUSTIVE:-}" ] || set -- -exhaustive "$@"
  [[ $name != @(array|fft|matmul|nn|sparse) ]] || [ -z "${OWN_STRATEGY:-}" ] || set -- -own-strategy "$@"
  [ "$name" != array ] || [ -z "${SHARE_PROGRAMS:-}" ] || set -- -cache "$logs/.programs" "$@"
  [ "$name" != conform ] || set -- -tier "${TIER:-1}" ${FORCED:+-forced} "$@"
  [ "$pattern" != '^(.*)$' ] || set -- -part $((${shard%/*} - 1)) -parts "${shard#*/}" "$@"
  "$folder/$name.test" -test.v -test.timeout 15m -test.run "$pattern" "${@:1:$#-1}" >"$log" 2>&1 || verdict=FAIL
  printf '%-4s %-16s %3d s\n' $verdict "$name $shard" $((SECONDS - start))
  [ $verdict = FAIL ] || return 0
  # The lines of the tests that failed, and of one that never ended.
  awk '/^=== RUN +[^/]*$/ { printf "%s", (failed ? lines : ""); lines = ""; failed = 1 }
    /^--- (PASS|SKIP)/ { failed = 0 }
    !/^ *(=== (RUN|PAUSE|CONT|NAME)|--- (PASS|SKIP))/ { lines = lines $0 "\n" }
    END { printf "%s", (failed ? lines : "") }' "$log" | head -n 80
  return 1
}
export -f run_shard

status=0
list_shards | sort -s -rn -k 1,1 >"$logs/.shards" # the longest first
xargs -r -d '\n' -n 1 -P "$jobs" -a "$logs/.shards" bash -c 'run_shard "$@"' - "$@" || status=1
count() { cat "$logs"/* | grep -c "^--- $1" || true; }
[ -z "${KEEP_LOGS:-}" ] || cp -r "$logs" "$KEEP_LOGS"
echo "tests: $(count PASS) passed, $(count FAIL) failed, $(count SKIP) skipped, in $SECONDS s"
[ "$(count PASS)" != 0 ] && exit $status
