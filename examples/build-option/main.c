// One header serves both sides, but the build option counts the taps on one side of the centre only.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>

#define RADIUS 3
#define TAPS (2 * RADIUS + 1)
#include "filter.h"

cl_kernel prepare_filter(cl_context context, cl_program program, Filter *filter, cl_mem in, cl_mem out)
{
    char options[64];
    snprintf(options, sizeof options, "-I . -DTAPS=%d", RADIUS + 1);
    clBuildProgram(program, 0, NULL, options, NULL, NULL);

    cl_kernel kernel = clCreateKernel(program, "convolve", NULL);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof *filter, filter, NULL);
    clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
    clSetKernelArg(kernel, 1, sizeof in, &in);
    clSetKernelArg(kernel, 2, sizeof out, &out);
    return kernel;
}
