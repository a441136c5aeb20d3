// Lists the devices, builds a program on each, and prints its build log and kernels.
#include <clgo.hpp>
#include <iostream>

int main() try {
  const clgo::Driver& cl = clgo::driver();
  const char* source =
      "#warning this line is for the log\n"
      "kernel void twice(global float* x) { x[get_global_id(0)] *= 2; }";

  for (cl_device_id device : clgo::devices()) {
    std::cout << "device: " << clgo::info<std::string>(device, CL_DEVICE_NAME) << '\n';
    const auto context = cl.clCreateContext(nullptr, 1U, &device, nullptr, nullptr);
    const auto program = cl.clCreateProgramWithSource(context.get(), 1U, &source, nullptr);
    cl.clBuildProgram(program.get(), 0U, nullptr, "", nullptr, nullptr);
    std::cout << "log: "
              << clgo::query<std::string>(cl.clGetProgramBuildInfo, program.get(), device,
                                          CL_PROGRAM_BUILD_LOG)
              << "\nkernels: " << clgo::info<std::string>(program, CL_PROGRAM_KERNEL_NAMES) << '\n';
  }
} catch (const clgo::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
