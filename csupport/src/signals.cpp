// Undoes what a driver's compiler does to the process's signal handlers.
//
// LLVM, inside PoCL and others, installs handlers that end the process on signals that Go
// recovers from or delivers to os/signal.
#include "clgo.hpp"

#ifdef _WIN32

void clgo::SignalGuard::enter() {}
void clgo::SignalGuard::leave() noexcept {}

#else

#include <dlfcn.h>

#include <csignal>
#include <mutex>

namespace clgo {
namespace {

constexpr int kStandardSignals = 32;

std::mutex mutex;
int guards = 0;  // only the first of overlapping guards sees handlers that no driver has touched
struct sigaction saved[kStandardSignals];

const void* module_of(const void* address) {
  Dl_info found{};
  return dladdr(address, &found) != 0 ? found.dli_fbase : nullptr;
}

// The program itself may change a handler during a build, and that change must stay.
bool from_library(const struct sigaction& action) {
  if (action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN) return false;
  return module_of(reinterpret_cast<const void*>(action.sa_handler)) != module_of(&guards);
}

}  // namespace

void SignalGuard::enter() {
  const std::lock_guard lock(mutex);
  if (guards++ != 0) return;
  for (int number = 1; number < kStandardSignals; ++number) {
    sigaction(number, nullptr, &saved[number]);
  }
}

void SignalGuard::leave() noexcept {
  const std::lock_guard lock(mutex);
  --guards;
  for (int number = 1; number < kStandardSignals; ++number) {
    struct sigaction now {};
    if (sigaction(number, nullptr, &now) != 0) continue;
    if (now.sa_handler == saved[number].sa_handler || !from_library(now)) continue;
    if (number == SIGFPE) {
      // PoCL's handler lets a kernel survive a division by zero, and Go tests for zero itself.
      // Go requires every handler to run on the signal stack.
      now.sa_flags |= SA_ONSTACK;
      saved[number] = now;
    }
    sigaction(number, &saved[number], nullptr);
  }
}

}  // namespace clgo

#endif
