// What `systolix export c` defines in program.c and sample.c.
#ifndef SYSTOLIX_PROGRAM_H
#define SYSTOLIX_PROGRAM_H

#include "systolix_model.h"

extern const struct systolix_program program;

// The bytes of each input, and of each output that they must give.
extern const void* const sample_inputs[];
extern const void* const sample_outputs[];

#endif
