// The kernel sits in a string. The host's `long` has 4 bytes on Windows, and the kernel's always has 8.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

typedef struct {
    long first;
    long width;
} HostBins;

static const char *source =
    "typedef struct { long first; long width; } bins_t;\n"
    "kernel void count(bins_t bins, global const long *values, global int *counts) {\n"
    "    atomic_inc(&counts[(values[get_global_id(0)] - bins.first) / bins.width]);\n"
    "}\n";

cl_kernel prepare_count(cl_context context, HostBins bins, cl_mem values, cl_mem counts)
{
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 0, NULL, "", NULL, NULL);
    cl_kernel kernel = clCreateKernel(program, "count", NULL);
    clSetKernelArg(kernel, 0, sizeof bins, &bins);
    clSetKernelArg(kernel, 1, sizeof values, &values);
    clSetKernelArg(kernel, 2, sizeof counts, &counts);
    return kernel;
}
