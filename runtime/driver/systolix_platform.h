// What the exported main() needs from a board. Each file in ports/ implements it.
#ifndef SYSTOLIX_PLATFORM_H
#define SYSTOLIX_PLATFORM_H

#include "systolix_model.h"

#ifdef __cplusplus
extern "C" {
#endif

struct systolix_platform {
  struct systolix_port port;
  struct systolix_memory memory;
  uint32_t time_limit;  // for one segment, in the port's ticks
};

// Returns null, or else a message that says what is wrong. The platform lasts until the program
// ends.
const char* systolix_open_platform(struct systolix_platform* platform);

#ifdef __cplusplus
}
#endif

#endif
