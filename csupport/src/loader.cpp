// Opens the ICD loader and lists what it offers.
#include "loader.hpp"

#include <cstdio>

#include "clgo.hpp"

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#endif
#ifdef __linux__
#include <link.h>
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

constexpr const char* kLibrary = "OpenCL.dll";

// Returns null, with the reason in failure, if it cannot.
void* open_library(const char* name, std::string& failure) {
  void* library = LoadLibraryExA(name, nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
  if (library == nullptr) failure = name + (": error " + std::to_string(GetLastError()));
  return library;
}

void* open_loader(std::string& failure) { return open_library(kLibrary, failure); }
#else
#ifdef __APPLE__
constexpr const char* kLibrary = "/System/Library/Frameworks/OpenCL.framework/OpenCL";
#else
// The unversioned name comes only with development packages.
constexpr const char* kLibrary = "libOpenCL.so.1";
#endif

void* symbol(void* library, const char* name) { return dlsym(library, name); }

// Whether the program has no dynamic linker. glibc would open a library all the same, with a second
// C library that the program's threads know nothing of.
bool is_static() {
#ifdef __linux__
  const auto inspect_first = [](dl_phdr_info* program, size_t /*size*/, void* answer) {
    for (int i = 0; i < program->dlpi_phnum; ++i) {
      if (program->dlpi_phdr[i].p_type == PT_INTERP) *static_cast<bool*>(answer) = false;
    }
    return 1;
  };
  bool answer = true;
  dl_iterate_phdr(inspect_first, &answer);
  return answer;
#else
  return false;
#endif
}

// Returns null, with the reason in failure, if it cannot.
void* open_library(const char* name, std::string& failure) {
  if (is_static()) {
    failure = "this program is statically linked, so it cannot load a driver; link it dynamically";
    return nullptr;
  }
  void* library = dlopen(name, RTLD_LAZY | RTLD_LOCAL);
  if (library == nullptr) failure = dlerror();
  return library;
}

void* open_loader(std::string& failure) {
  // A tool such as Oclgrind preloads its own OpenCL, and crashes beside a second one.
  if (symbol(RTLD_DEFAULT, "clGetPlatformIDs") != nullptr) return RTLD_DEFAULT;
  return open_library(kLibrary, failure);
}
#endif

Loader load() {
  Loader loader;
  std::string failure;
  void* library = open_loader(failure);
  std::snprintf(loader.failure, sizeof loader.failure, "%s", failure.c_str());
  if (!failure.empty()) return loader;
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

std::string try_driver(const char* library) {
  const SignalGuard guard(true);
  std::string failure;
  void* opened =
      open_library(library, failure);  // stays open: drivers do not expect to be unloaded
  if (opened != nullptr && symbol(opened, "clGetExtensionFunctionAddress") == nullptr &&
      symbol(opened, "clIcdGetPlatformIDsKHR") == nullptr) {
    return std::string(library) + " is not an OpenCL driver";
  }
  return failure;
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
