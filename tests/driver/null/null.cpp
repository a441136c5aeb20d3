// An OpenCL driver that does nothing, as an ICD. It shows what the layers above a driver cost, and
// leaks nothing itself, so a leak checker sees only clgo's leaks.
//
// Every command has ended when it is enqueued, and every kernel has the signature
// (global float* x, global float* y, float a, int n).
// With NULL_DRIVER_BROKEN set, its platform fails to list its device.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>

#include <atomic>
#include <cstdlib>
#include <cstring>
#include <vector>

namespace {

const cl_icd_dispatch* dispatch();

struct Thing {
  const cl_icd_dispatch* table = dispatch();
  std::atomic<int> references{1};
  std::atomic<cl_int> status{CL_COMPLETE};  // of an event
  std::vector<char> bytes;                  // of a buffer
};

Thing platform;
Thing device;

Thing* thing(void* handle) { return static_cast<Thing*>(handle); }

template <class T>
T create(cl_int* status, size_t size = 0) {
  if (status != nullptr) *status = CL_SUCCESS;
  auto* made = new Thing;
  made->bytes.resize(size);
  return reinterpret_cast<T>(made);
}

cl_int ended(cl_event* event) {
  if (event != nullptr) *event = create<cl_event>(nullptr);
  return CL_SUCCESS;
}

// The last three parameters of a query.
struct Reply {
  size_t room;
  void* out;
  size_t* size_out;

  cl_int bytes(const void* data, size_t size) const {
    if (size_out != nullptr) *size_out = size;
    if (out == nullptr) return CL_SUCCESS;
    if (room < size) return CL_INVALID_VALUE;
    std::memcpy(out, data, size);
    return CL_SUCCESS;
  }
  cl_int operator()(const char* text) const { return bytes(text, std::strlen(text) + 1); }
  template <class T>
  cl_int operator()(T value) const {
    return bytes(&value, sizeof(T));
  }
};

cl_int property(void* object, cl_uint name, cl_uint index, Reply reply) {
  constexpr const char* kTypes[] = {"float*", "float*", "float", "int"};
  constexpr const char* kNames[] = {"x", "y", "a", "n"};
  switch (name) {
    case CL_PLATFORM_NAME:
    case CL_PLATFORM_ICD_SUFFIX_KHR:
    case CL_DEVICE_NAME:
      return reply("null");
    case CL_PLATFORM_VERSION:
    case CL_DEVICE_VERSION:
      return reply("OpenCL 1.2 null");
    case CL_PLATFORM_EXTENSIONS:
      return reply("cl_khr_icd");
    case CL_DEVICE_PLATFORM:
      return reply(&platform);
    case CL_CONTEXT_DEVICES:
      return reply(&device);
    case CL_DEVICE_TYPE:
      return reply(cl_device_type{CL_DEVICE_TYPE_ACCELERATOR});
    case CL_DEVICE_GLOBAL_MEM_SIZE:
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE:
    case CL_DEVICE_LOCAL_MEM_SIZE:
      return reply(cl_ulong{1} << 30);
    case CL_DEVICE_AVAILABLE:
    case CL_DEVICE_LOCAL_MEM_TYPE:
    case CL_DEVICE_MEM_BASE_ADDR_ALIGN:
      return reply(cl_uint{1});
    case CL_DEVICE_HOST_UNIFIED_MEMORY:
      return reply(cl_bool{CL_FALSE});
    case CL_QUEUE_PROPERTIES:
    case CL_KERNEL_LOCAL_MEM_SIZE:
    case CL_KERNEL_ARG_TYPE_QUALIFIER:
      return reply(cl_ulong{0});
    case CL_MEM_ASSOCIATED_MEMOBJECT:
      return reply(cl_mem{});
    case CL_MEM_TYPE:
      return reply(cl_mem_object_type{CL_MEM_OBJECT_BUFFER});
    case CL_MEM_SIZE:
      return reply(thing(object)->bytes.size());
    case CL_PROGRAM_KERNEL_NAMES:
    case CL_KERNEL_FUNCTION_NAME:
      return reply("empty");
    case CL_KERNEL_NUM_ARGS:
      return reply(cl_uint{4});
    case CL_KERNEL_ARG_ADDRESS_QUALIFIER:
      return reply(index < 2 ? CL_KERNEL_ARG_ADDRESS_GLOBAL : CL_KERNEL_ARG_ADDRESS_PRIVATE);
    case CL_KERNEL_ARG_ACCESS_QUALIFIER:
      return reply(CL_KERNEL_ARG_ACCESS_NONE);
    case CL_KERNEL_ARG_TYPE_NAME:
      return reply(kTypes[index]);
    case CL_KERNEL_ARG_NAME:
      return reply(kNames[index]);
    case CL_EVENT_COMMAND_EXECUTION_STATUS:
      return reply(thing(object)->status.load());
    default:
      return CL_INVALID_VALUE;
  }
}

cl_int platform_ids(cl_uint /*room*/, cl_platform_id* out, cl_uint* count) {
  if (out != nullptr) *out = reinterpret_cast<cl_platform_id>(&platform);
  if (count != nullptr) *count = 1;
  return CL_SUCCESS;
}

cl_int device_ids(cl_platform_id /*platform*/, cl_device_type type, cl_uint /*room*/,
                  cl_device_id* out, cl_uint* count) {
  if (std::getenv("NULL_DRIVER_BROKEN") != nullptr) return CL_OUT_OF_RESOURCES;
  if ((type & CL_DEVICE_TYPE_ACCELERATOR) == 0) return CL_DEVICE_NOT_FOUND;
  if (out != nullptr) *out = reinterpret_cast<cl_device_id>(&device);
  if (count != nullptr) *count = 1;
  return CL_SUCCESS;
}

// Gives each slot a function of its own type that does what one generic lambda does.
template <class Lambda, class... Slots>
void fill(Lambda lambda, Slots&... slots) {
  ((slots = lambda), ...);
}

void fill_objects(cl_icd_dispatch& d) {
  d.clGetDeviceIDs = device_ids;
  fill(
      [](auto object, cl_uint name, size_t room, void* out, size_t* size) {
        return property(object, name, 0, {room, out, size});
      },
      d.clGetPlatformInfo, d.clGetDeviceInfo, d.clGetContextInfo, d.clGetCommandQueueInfo,
      d.clGetMemObjectInfo, d.clGetProgramInfo, d.clGetKernelInfo, d.clGetEventInfo);
  d.clGetKernelArgInfo = [](auto kernel, auto index, auto name, auto room, auto out, auto size) {
    return property(kernel, name, index, {room, out, size});
  };
  d.clGetKernelWorkGroupInfo = [](auto kernel, auto, auto name, auto room, auto out, auto size) {
    return property(kernel, name, 0, {room, out, size});
  };
  fill([](auto object) { return ++thing(object)->references, CL_SUCCESS; }, d.clRetainContext,
       d.clRetainCommandQueue, d.clRetainMemObject, d.clRetainProgram, d.clRetainKernel,
       d.clRetainEvent);
  fill(
      [](auto object) {
        if (--thing(object)->references == 0) delete thing(object);
        return CL_SUCCESS;
      },
      d.clReleaseContext, d.clReleaseCommandQueue, d.clReleaseMemObject, d.clReleaseProgram,
      d.clReleaseKernel, d.clReleaseEvent);
  d.clCreateContext = [](auto, auto, auto, auto, auto, auto s) { return create<cl_context>(s); };
  d.clCreateCommandQueue = [](auto, auto, auto, auto s) { return create<cl_command_queue>(s); };
  d.clCreateBuffer = [](auto, auto, auto size, auto, auto s) { return create<cl_mem>(s, size); };
  d.clCreateProgramWithSource = [](auto, auto, auto, auto, auto s) {
    return create<cl_program>(s);
  };
  d.clCreateKernel = [](auto, auto, auto s) { return create<cl_kernel>(s); };
  d.clCreateUserEvent = [](auto, auto s) {
    auto* event = create<cl_event>(s);
    thing(event)->status = CL_SUBMITTED;
    return event;
  };
  d.clSetUserEventStatus = [](auto e, auto status) {
    return thing(e)->status = status, CL_SUCCESS;
  };
}

void fill_commands(cl_icd_dispatch& d) {
  fill([](auto...) { return CL_SUCCESS; }, d.clRetainDevice, d.clReleaseDevice, d.clBuildProgram,
       d.clSetKernelArg, d.clFlush, d.clFinish, d.clWaitForEvents);
  d.clEnqueueNDRangeKernel = [](auto, auto, auto, auto, auto, auto, auto, auto, auto event) {
    return ended(event);
  };
  d.clEnqueueMarkerWithWaitList = [](auto, auto, auto, auto event) { return ended(event); };
  d.clEnqueueUnmapMemObject = [](auto, auto, auto, auto, auto, auto event) { return ended(event); };
  d.clEnqueueReadBuffer = [](auto, auto buffer, auto, auto offset, auto size, auto host, auto, auto,
                             auto event) {
    std::memcpy(host, &thing(buffer)->bytes[offset], size);
    return ended(event);
  };
  d.clEnqueueWriteBuffer = [](auto, auto buffer, auto, auto offset, auto size, auto host, auto,
                              auto, auto event) {
    std::memcpy(&thing(buffer)->bytes[offset], host, size);
    return ended(event);
  };
  d.clEnqueueMapBuffer = [](auto, auto buffer, auto, auto, auto offset, auto, auto, auto,
                            auto event, auto status) -> void* {
    *status = ended(event);
    return &thing(buffer)->bytes[offset];
  };
}

const cl_icd_dispatch* dispatch() {
  static const cl_icd_dispatch table = [] {
    cl_icd_dispatch d{};
    fill_objects(d);
    fill_commands(d);
    return d;
  }();
  return &table;
}

}  // namespace

// The two functions that an ICD loader looks up by name.
extern "C" void* clGetExtensionFunctionAddress(const char* name) {
  if (std::strcmp(name, "clIcdGetPlatformIDsKHR") == 0)
    return reinterpret_cast<void*>(platform_ids);
  if (std::strcmp(name, "clGetPlatformInfo") != 0) return nullptr;
  return reinterpret_cast<void*>(dispatch()->clGetPlatformInfo);
}

extern "C" cl_int clGetPlatformInfo(cl_platform_id id, cl_platform_info name, size_t room,
                                    void* out, size_t* size) {
  return property(id, name, 0, {room, out, size});
}
