# shellcheck shell=bash

# use_only_opencl_headers FOLDER shows a cross-compiler the host's OpenCL headers through a link in
# FOLDER. The rest of /usr/include is for the host alone.
use_only_opencl_headers() {
  mkdir -p "$1"
  ln -sfn /usr/include/CL "$1/CL"
  export CGO_CPPFLAGS="'-I$1'"
}
