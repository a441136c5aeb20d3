// The system's OpenCL headers. Only their declarations are used: nothing links to OpenCL.
#pragma once

#if !__has_include(<CL/cl.h>)
#error \
    "clgo needs the OpenCL headers: install opencl-c-headers (Debian, Ubuntu) or opencl-headers (Fedora, Arch, Homebrew, MSYS2)"
#endif

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif
#ifndef CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#endif

#include <CL/cl.h>
#include <CL/cl_ext.h>
#include <CL/cl_gl.h>

// The headers of June 2020 claim OpenCL 3.0, but have only its draft, which lacks this query.
#ifdef CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED
#define CLGO_HEADERS_SUFFICE
#else
#error \
    "clgo needs the OpenCL 3.0 headers: update opencl-c-headers or opencl-headers to release 2020.12 or later"
#endif
