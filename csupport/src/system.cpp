#include "system.hpp"

#ifdef _WIN32
#include <windows.h>
#else
#include <pthread.h>
#endif

namespace clgo {

#ifdef _WIN32

void* Alarm::new_bell() { return CreateEventW(nullptr, FALSE, FALSE, nullptr); }

void* Alarm::new_timer() {
  constexpr DWORD kHighResolution = 2;  // CREATE_WAITABLE_TIMER_HIGH_RESOLUTION, in newer headers
  HANDLE timer = CreateWaitableTimerExW(nullptr, nullptr, kHighResolution, TIMER_ALL_ACCESS);
  // Windows has had the flag since version 10, release 1803.
  return timer != nullptr ? timer : CreateWaitableTimerW(nullptr, FALSE, nullptr);
}

void Alarm::sleep(std::unique_lock<std::mutex>& lock) {
  lock.unlock();
  WaitForSingleObject(bell_, INFINITE);
  lock.lock();
}

void Alarm::sleep_for(std::unique_lock<std::mutex>& lock, std::chrono::nanoseconds time) {
  LARGE_INTEGER due;
  due.QuadPart = -(time.count() / 100 + 1);  // negative means from now, in units of 100 ns
  const HANDLE either[] = {bell_, timer_};
  lock.unlock();
  SetWaitableTimer(timer_, &due, 0, nullptr, nullptr, FALSE);
  WaitForMultipleObjects(2, either, FALSE, INFINITE);
  lock.lock();
}

void Alarm::ring() noexcept { SetEvent(bell_); }

static DWORD WINAPI run_work(void* work) {
  (*static_cast<std::function<void()>*>(work))();
  return 0;
}

void run_with_stack(size_t bytes, std::function<void()> work) {
  HANDLE thread =
      CreateThread(nullptr, bytes, run_work, &work, STACK_SIZE_PARAM_IS_A_RESERVATION, nullptr);
  if (thread == nullptr) return;
  WaitForSingleObject(thread, INFINITE);
  CloseHandle(thread);
}

#else

void Alarm::sleep(std::unique_lock<std::mutex>& lock) { rung_.wait(lock); }

void Alarm::sleep_for(std::unique_lock<std::mutex>& lock, std::chrono::nanoseconds time) {
  rung_.wait_for(lock, time);
}

void Alarm::ring() noexcept { rung_.notify_one(); }

static void* run_work(void* work) {
  (*static_cast<std::function<void()>*>(work))();
  return nullptr;
}

void run_with_stack(size_t bytes, std::function<void()> work) {
  constexpr size_t kWholePages = size_t{1} << 16;  // macOS takes no other size
  pthread_attr_t attributes;
  if (pthread_attr_init(&attributes) != 0) return;
  pthread_t thread{};
  const bool started =
      pthread_attr_setstacksize(&attributes, (bytes / kWholePages + 1) * kWholePages) == 0 &&
      pthread_create(&thread, &attributes, run_work, &work) == 0;
  pthread_attr_destroy(&attributes);
  if (started) pthread_join(thread, nullptr);
}

#endif

}  // namespace clgo
