#include "filter.h"

kernel void convolve(constant Filter *filter, global const float *in, global float *out)
{
    size_t i = get_global_id(0);
    float sum = 0.0f;
    for (int tap = 0; tap < TAPS; tap++)
        sum += filter->weights[tap] * in[i + tap];
    out[i] = sum * filter->gain;
}
