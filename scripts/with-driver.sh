#!/usr/bin/env bash
# Runs a command that sees one of the drivers that "make setup-drivers" installs, and no other.
#
#   scripts/with-driver.sh intel go run ./cl/cmd/clgo devices
set -euo pipefail
tools=$(cd "$(dirname "$0")/.." && pwd)/build/tools
driver=$1
shift
unset CLGO_DEVICE OCL_ICD_FILENAMES
export OCL_ICD_VENDORS=$tools/$driver/etc/OpenCL/vendors
[ -d "$OCL_ICD_VENDORS" ] || { echo "there is no driver $driver in $tools" >&2 && exit 2; }
[ "$driver" = rusticl ] || exec "$@"

# Rusticl poses as a GPU without float64. It comes from Debian 13, with a newer C library, and reads
# files under /usr. So its /usr is laid over the host's, for this command alone.
export RUSTICL_ENABLE=llvmpipe RUSTICL_DEVICE_TYPE=gpu
# shellcheck disable=SC2016
exec unshare --mount --map-root-user \
  sh -c 'mount -t overlay -o "lowerdir=$0/usr:/usr" overlay /usr && exec "$@"' "$tools/rusticl" "$@"
