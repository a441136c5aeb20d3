// The same work in plain C, straight on the ICD loader. Any failure ends the process.
#include "plain.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

static cl_context context;
static cl_command_queue queue;
static cl_kernel kernel;
static cl_mem x, y, large;

static void check(cl_int status) {
  if (status == CL_SUCCESS) return;
  fprintf(stderr, "the C baseline failed with status %d\n", status);
  exit(1);
}

static cl_mem buffer(cl_mem_flags flags, size_t size) {
  cl_int status = CL_SUCCESS;
  cl_mem made = clCreateBuffer(context, flags, size, NULL, &status);
  check(status);
  return made;
}

void plain_open(void* device, const char* source) {
  cl_device_id id = device;
  cl_int status = CL_SUCCESS;
  context = clCreateContext(NULL, 1, &id, NULL, NULL, &status);
  check(status);
  queue = clCreateCommandQueue(context, id, 0, &status);
  check(status);
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
  check(status);
  check(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
  kernel = clCreateKernel(program, "empty", &status);
  check(status);
  x = buffer(CL_MEM_READ_WRITE, 4096);
  y = buffer(CL_MEM_READ_WRITE, 4096);
}

static void launch(int i, cl_mem out) {
  const size_t size = 64;
  const float a = (float)i;
  const int n = 256 + i;
  check(clSetKernelArg(kernel, 0, sizeof(cl_mem), &x));
  check(clSetKernelArg(kernel, 1, sizeof(cl_mem), &out));
  check(clSetKernelArg(kernel, 2, sizeof a, &a));
  check(clSetKernelArg(kernel, 3, sizeof n, &n));
  check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &size, &size, 0, NULL, NULL));
}

void plain_launch_once(int i) { launch(i, y); }

void plain_launch(int count, int finish_each, int fresh_buffer) {
  for (int i = 0; i < count; ++i) {
    cl_mem out = fresh_buffer ? buffer(CL_MEM_READ_WRITE, 4096) : y;
    launch(i, out);
    if (finish_each) check(clFinish(queue));
    if (fresh_buffer) check(clReleaseMemObject(out));
  }
  check(clFinish(queue));
}

void plain_finish(void* other_queue) { check(clFinish(other_queue)); }

void plain_transfer(void* host, size_t size, int write) {
  if (large == NULL) large = buffer(CL_MEM_READ_WRITE, size);
  check(write ? clEnqueueWriteBuffer(queue, large, CL_TRUE, 0, size, host, 0, NULL, NULL)
              : clEnqueueReadBuffer(queue, large, CL_TRUE, 0, size, host, 0, NULL, NULL));
  check(clFinish(queue));
}

void* plain_pinned(size_t size) {
  cl_int status = CL_SUCCESS;
  void* host = clEnqueueMapBuffer(queue, buffer(CL_MEM_ALLOC_HOST_PTR, size), CL_TRUE,
                                  CL_MAP_READ | CL_MAP_WRITE, 0, size, 0, NULL, NULL, &status);
  check(status);
  return host;
}
