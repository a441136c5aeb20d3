# shellcheck shell=bash
# Runs the steps of a script side by side. Source this file, start each step, and then finish.

job_ids=()
job_names=()

# start COMMAND... runs a command or a function in the background, where "set -e" still holds.
start() {
  "$@" &
  job_ids+=($!)
  job_names+=("$*")
}

# finish TITLE waits for all that was started, and fails if any of it failed. Unless the title is empty,
# it prints how many passed.
finish() {
  local i failed=0
  for i in "${!job_ids[@]}"; do
    if ! wait "${job_ids[i]}"; then
      echo "FAIL  ${job_names[i]}" >&2
      failed=$((failed + 1))
    fi
  done
  [ -z "$1" ] || echo "$1: $((${#job_ids[@]} - failed)) passed, $failed failed"
  job_ids=()
  job_names=()
  [ $failed = 0 ]
}
