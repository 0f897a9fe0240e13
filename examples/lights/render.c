// The host keeps a colour as four floats. The kernel's float4 is 16-aligned, so every member after `kind` moves.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

typedef struct {
    cl_int kind;
    cl_float colour[4];
    cl_float range;
} Light;

cl_kernel prepare_shading(cl_context context, cl_program program, Light *lights, size_t count, cl_mem pixels)
{
    cl_kernel kernel = clCreateKernel(program, "shade", NULL);
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, count * sizeof(Light), lights, NULL);
    clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
    clSetKernelArg(kernel, 1, sizeof pixels, &pixels);
    return kernel;
}
