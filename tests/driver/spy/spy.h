// A test driver that stands in front of the real ones. A program that links it exports OpenCL's
// entry points, so clgo finds it before the ICD loader. It counts calls and references, and makes
// calls fail.
//
// SPY_PRETEND, read at the first call, may hold any of these words:
//   1.2       the platform claims OpenCL 1.2, and a newer call ends the process
//   discrete  the device claims memory of its own
//   features  the device claims what no driver at hand has; see features.cpp
//   serial    the real driver gets one call at a time, as Oclgrind needs
//   hang      no command is seen to end, and only a blocking wait reports a failure
//   lazy      a kernel gets 65,535 for a larger count, as if its loop were cut short
// SPY_LOG names a file to which each entry point's name is added when it is first called.
#pragma once

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// How often an entry point has been called, or all of them for "".
int64_t spy_calls(const char* name);
// The name of the index-th entry point that has been called, or null past the last.
const char* spy_called(int index);
// One argument of an entry point's latest call.
uint64_t spy_argument(const char* name, int index);
// References that were made or retained, and not yet released. Devices do not count.
int64_t spy_references(void);
// Releases of what was not held, and of anything but an event while a command awaits a user event.
int64_t spy_violations(void);
// Of the coming calls to name, or to anything for "", lets skip pass and fails the next count with
// status. A negative count means all. A release that fails still takes effect.
void spy_fail(const char* name, int64_t skip, int64_t count, int32_t status);
// Calls the error callback of the latest clCreateContext.
void spy_report_error(const char* text);
// The entry point that was last made to fail, or "".
const char* spy_failed(void);

#ifdef __cplusplus
}
#endif
