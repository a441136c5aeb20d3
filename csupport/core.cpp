// The whole core as one translation unit, for cgo. That compiles in half the time, and lets the
// parts of a launch inline into each other. CMake compiles the same files one by one.
#include "opencl.h"

#ifdef CLGO_HEADERS_SUFFICE  // or else the reason is the only error
// NOLINTBEGIN(bugprone-suspicious-include)
#include "src/dispatch.cpp"
#include "src/event.cpp"
#include "src/gates.cpp"
#include "src/kernel.cpp"
#include "src/loader.cpp"
#include "src/memory.cpp"
#include "src/object.cpp"
#include "src/parallel_copy.cpp"
#include "src/pool.cpp"
#include "src/queue.cpp"
#include "src/signals.cpp"
#include "src/staging.cpp"
#include "src/system.cpp"
#include "src/table.cpp"
#include "src/watcher.cpp"

// Last, because it opens the namespace.
#include "src/abi.cpp"
// NOLINTEND(bugprone-suspicious-include)
#endif
