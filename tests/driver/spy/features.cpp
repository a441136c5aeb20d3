// What the spy pretends: an older version, memory of the device's own, and the features that no
// driver at hand has. Pretended objects are real buffers, images, queues and programs underneath.
#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "call.hpp"

namespace spy {
namespace {

constexpr cl_uint kGLName = 7;
constexpr const char* kKernel = "kernel void spy_mark(global int* out) { *out = 42; }";

// Answers a query, whose last three parameters are the room, the value and its size.
uint64_t reply(const Call& call, const void* data, size_t size) {
  if (auto* out = call.arg<void*>(call.count - 2)) std::memcpy(out, data, size);
  if (auto* size_out = call.arg<size_t*>(call.count - 1)) *size_out = size;
  return CL_SUCCESS;
}

uint64_t reply(const Call& call, const char* text) {
  return reply(call, text, std::strlen(text) + 1);
}

template <class T>
uint64_t reply(const Call& call, T value) {
  return reply(call, &value, sizeof(T));
}

template <class T>
uint64_t give(clgo::Handle<T> handle) {
  return reinterpret_cast<uint64_t>(handle.detach());
}

cl_command_queue default_queue = nullptr;

std::optional<uint64_t> feature_property(const Call& call) {
  switch (call.words[1]) {
    case CL_DEVICE_EXTENSIONS:
      return reply(call, "cl_khr_gl_sharing cl_ext_migrate_memobject");
    case CL_DEVICE_BUILT_IN_KERNELS:
      return reply(call, "spy_mark");
    case CL_DEVICE_IL_VERSION:
      return reply(call, "SPIR-V_1.0");
    case CL_PLATFORM_HOST_TIMER_RESOLUTION:
      return reply(call, cl_ulong{10});
    case CL_DEVICE_PARTITION_PROPERTIES:
      return reply(call, cl_device_partition_property{CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN});
    case CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT:
    case CL_PROGRAM_SCOPE_GLOBAL_DTORS_PRESENT:
      return reply(call, cl_bool{call.words[1] == CL_PROGRAM_SCOPE_GLOBAL_CTORS_PRESENT});
    case CL_DEVICE_MAX_PIPE_ARGS:
    case CL_DEVICE_MAX_ON_DEVICE_QUEUES:
    case CL_DEVICE_MAX_NUM_SUB_GROUPS:
    case CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE:
    case CL_QUEUE_SIZE:
      return reply(call, cl_uint{4096});
    case CL_QUEUE_DEVICE_DEFAULT:
      return reply(call, default_queue);
    case CL_PIPE_PACKET_SIZE:
      return reply(call, cl_uint{16});
    case CL_PIPE_MAX_PACKETS:
      return reply(call, cl_uint{100});
    case CL_GL_TEXTURE_TARGET:
      return reply(call, cl_uint{0x0DE1});
    case CL_GL_MIPMAP_LEVEL:
      return reply(call, cl_int{2});
    case CL_DEVICES_FOR_GL_CONTEXT_KHR: {
      cl_device_id device = nullptr;
      real().clGetDeviceIDs(call.arg<cl_platform_id*>(0)[1], CL_DEVICE_TYPE_ALL, 1U, &device,
                            nullptr);
      return reply(call, device);
    }
    default:
      return std::nullopt;
  }
}

std::optional<uint64_t> feature_object(const Call& call) {
  const clgo::Driver& cl = real();
  auto* context = call.arg<cl_context>(0);
  if (call.name == "clCreateContext") {  // without the OpenGL properties
    return give(cl.clCreateContext(nullptr, call.arg<cl_uint>(1), call.arg<cl_device_id*>(2),
                                   nullptr, nullptr));
  }
  if (call.name == "clCreateCommandQueueWithProperties" &&
      (call.arg<cl_queue_properties*>(2)[1] & CL_QUEUE_ON_DEVICE) != 0) {
    return give(cl.clCreateCommandQueue(context, call.arg<cl_device_id>(1), 0U));
  }
  if (call.name == "clCreatePipe" || call.name == "clCreateFromGLBuffer") {
    return give(cl.clCreateBuffer(context, CL_MEM_READ_WRITE, size_t{1600}, nullptr));
  }
  if (call.name == "clCreateFromGLTexture" || call.name == "clCreateFromGLRenderbuffer") {
    const cl_image_format format{CL_RGBA, CL_UNORM_INT8};
    cl_image_desc description{};
    description.image_type = CL_MEM_OBJECT_IMAGE2D;
    description.image_width = 8;
    description.image_height = 4;
    return give(cl.clCreateImage(context, CL_MEM_READ_WRITE, &format, &description, nullptr));
  }
  if (call.name == "clCreateProgramWithIL" || call.name == "clCreateProgramWithBuiltInKernels") {
    const char* source = kKernel;
    auto program = cl.clCreateProgramWithSource(context, 1U, &source, nullptr);
    cl.clBuildProgram(program.get(), 0U, nullptr, nullptr, nullptr, nullptr);
    return give(std::move(program));
  }
  return std::nullopt;
}

// Each compute unit has a level 2 cache of its own, and there is no other domain.
uint64_t split_by_affinity(const Call& call) {
  const auto* asked = call.arg<cl_device_partition_property*>(1);
  if (asked[0] != CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN ||
      asked[1] != CL_DEVICE_AFFINITY_DOMAIN_L2_CACHE || asked[2] != 0) {
    return CL_INVALID_VALUE;
  }
  const cl_device_partition_property equally[] = {CL_DEVICE_PARTITION_EQUALLY, 1, 0};
  return real().clCreateSubDevices.unchecked(call.arg<cl_device_id>(0), &equally[0],
                                             call.arg<cl_uint>(2), call.arg<cl_device_id*>(3),
                                             call.arg<cl_uint*>(4));
}

std::optional<uint64_t> feature_call(const Call& call) {
  if (call.name == "clCreateSubDevices") return split_by_affinity(call);
  if (call.name == "clGetHostTimer" || call.name == "clGetDeviceAndHostTimer") {
    *call.arg<cl_ulong*>(1) = 1000;
    *call.arg<cl_ulong*>(call.count - 1) = 2000;
  } else if (call.name == "clGetGLObjectInfo") {
    *call.arg<cl_uint*>(1) = CL_GL_OBJECT_BUFFER;
    *call.arg<cl_uint*>(2) = kGLName;
  } else if (call.name == "clSetDefaultDeviceCommandQueue") {
    default_queue = call.arg<cl_command_queue>(2);
  } else if (call.name == "clGetKernelSubGroupInfo") {  // the question's number, plus its input
    return reply(call, call.words[2] + (call.words[3] != 0 ? *call.arg<size_t*>(4) : 0));
  } else if (call.name == "clGetExtensionFunctionAddressForPlatform" &&
             call.arg<const char*>(1) == std::string_view("clEnqueueMigrateMemObjectEXT")) {
    return reinterpret_cast<uint64_t>(dlsym(RTLD_DEFAULT, "clEnqueueMigrateMemObjectEXT"));
  } else if (call.name == "clEnqueueAcquireGLObjects" || call.name == "clEnqueueReleaseGLObjects" ||
             call.name == "clEnqueueMigrateMemObjectEXT") {
    real().clEnqueueMarkerWithWaitList(call.arg<cl_command_queue>(0), 0U, nullptr,
                                       call.arg<cl_event*>(call.count - 1));
  } else if (call.name != "clSetProgramSpecializationConstant") {
    return feature_object(call);
  }
  return CL_SUCCESS;
}

std::optional<uint64_t> hang(const Call& call) {
  if (call.name == "clWaitForEvents") return CL_OUT_OF_RESOURCES;
  if (call.name == "clGetEventInfo" && call.words[1] == CL_EVENT_COMMAND_EXECUTION_STATUS) {
    return reply(call, cl_int{CL_RUNNING});
  }
  return std::nullopt;
}

std::optional<uint64_t> cut_loop_short(const Call& call) {
  if (call.name != "clSetKernelArg" || call.words[2] != sizeof(cl_uint) || call.words[3] == 0)
    return std::nullopt;
  const cl_uint count = std::min<cl_uint>(*call.arg<const cl_uint*>(3), 65535);
  return real().clSetKernelArg.unchecked(call.arg<cl_kernel>(0), call.arg<cl_uint>(1), sizeof count,
                                         &count);
}

}  // namespace

bool pretends(std::string_view word) {
  static const char* const words = std::getenv("SPY_PRETEND");
  return words != nullptr && std::string_view(words).find(word) != std::string_view::npos;
}

std::optional<uint64_t> pretend(const Call& call) {
  if (pretends("hang")) return hang(call);
  if (pretends("lazy")) return cut_loop_short(call);
  if (call.count == 5 && call.name.find("Info") != std::string_view::npos) {
    const uint64_t name = call.words[1];
    if (pretends("1.2")) {
      if (name == CL_PLATFORM_VERSION || name == CL_DEVICE_VERSION)
        return reply(call, "OpenCL 1.2");
      if ((name >= CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS && name <= CL_DEVICE_PIPE_SUPPORT) ||
          (name >= CL_PLATFORM_HOST_TIMER_RESOLUTION &&
           name <= CL_PLATFORM_EXTENSIONS_WITH_VERSION)) {
        return CL_INVALID_VALUE;
      }
    }
    if (name == CL_DEVICE_HOST_UNIFIED_MEMORY && pretends("discrete"))
      return reply(call, cl_bool{0});
    return pretends("features") ? feature_property(call) : std::nullopt;
  }
  return pretends("features") ? feature_call(call) : std::nullopt;
}

}  // namespace spy
