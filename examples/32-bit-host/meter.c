// Right on 64-bit hosts. On i386 Linux a cl_long is only 4-aligned: check with --host i386-linux.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

struct reading {
    cl_int sensor;
    cl_long microjoules;
};

cl_kernel prepare_total(cl_program program, struct reading latest, cl_mem totals)
{
    cl_kernel kernel = clCreateKernel(program, "add_reading", NULL);
    clSetKernelArg(kernel, 0, sizeof latest, &latest);
    clSetKernelArg(kernel, 1, sizeof totals, &totals);
    return kernel;
}
