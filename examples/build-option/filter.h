#ifndef FILTER_H
#define FILTER_H

typedef struct {
    float weights[TAPS];
    float gain;
} Filter;

#endif
