// Opens the ICD loader and lists what it offers.
#include <cstdio>

#include "clgo.hpp"

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif

namespace clgo {
namespace {

struct Loader {
  Driver driver;
  char failure[512] = "";
};

#ifdef _WIN32
void* symbol(void* library, const char* name) {
  return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(library), name));
}

bool open_library(void*& library, Loader& loader) {
  library = LoadLibraryExA("OpenCL.dll", nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
  if (library != nullptr) return true;
  std::snprintf(loader.failure, sizeof loader.failure, "OpenCL.dll: error %lu", GetLastError());
  return false;
}
#else
#ifdef __APPLE__
constexpr const char* kLibrary = "/System/Library/Frameworks/OpenCL.framework/OpenCL";
#else
// The unversioned name comes only with development packages.
constexpr const char* kLibrary = "libOpenCL.so.1";
#endif

void* symbol(void* library, const char* name) { return dlsym(library, name); }

bool open_library(void*& library, Loader& loader) {
  // A tool such as Oclgrind preloads its own OpenCL, and crashes beside a second one.
  library = RTLD_DEFAULT;
  if (symbol(library, "clGetPlatformIDs") != nullptr) return true;
  library = dlopen(kLibrary, RTLD_NOW | RTLD_LOCAL);
  if (library != nullptr) return true;
  std::snprintf(loader.failure, sizeof loader.failure, "%s", dlerror());
  return false;
}
#endif

Loader load() {
  Loader loader;
  void* library = nullptr;
  if (!open_library(library, loader)) return loader;
#define CLGO_RESOLVE(name, since, linkage) loader.driver.name.address = symbol(library, #name);
  CLGO_ENTRY_POINTS(CLGO_RESOLVE)
#undef CLGO_RESOLVE
  return loader;
}

template <class T, class Lister, class... Args>
std::vector<T> list(const Lister& get, Args... args) {
  cl_uint count = 0;
  get(args..., 0U, nullptr, &count);
  std::vector<T> items(count);
  if (count != 0) get(args..., count, items.data(), nullptr);
  return items;
}

}  // namespace

Error::Error(cl_int status, const char* call, int detail) noexcept
    : status_(status), call_(call), detail_(detail) {
  std::snprintf(text_, sizeof text_, "%.200s: status %d", call, status);
}

const Driver& driver() {
  static const Loader loader = load();
  if (loader.failure[0] != '\0') throw Error(kNoLoader, loader.failure);
  return loader.driver;
}

std::vector<cl_platform_id> platforms() {
  try {
    return list<cl_platform_id>(driver().clGetPlatformIDs);
  } catch (const Error& error) {
    if (error.status() != CL_PLATFORM_NOT_FOUND_KHR) throw;
    return {};
  }
}

std::vector<cl_device_id> devices(cl_device_type type) {
  std::vector<cl_device_id> all;
  for (cl_platform_id platform : platforms()) {
    try {
      const auto found = list<cl_device_id>(driver().clGetDeviceIDs, platform, type);
      all.insert(all.end(), found.begin(), found.end());
    } catch (const Error& error) {
      // An empty or broken platform must not hide the others.
      if (error.status() == CL_INVALID_DEVICE_TYPE) throw;
    }
  }
  return all;
}

int version(cl_platform_id platform) {
  const auto text = info<std::string>(platform, CL_PLATFORM_VERSION);
  int major = 1;
  int minor = 0;
  std::sscanf(text.c_str(), "OpenCL %1d.%1d", &major, &minor);
  return major * 10 + minor;
}

}  // namespace clgo
