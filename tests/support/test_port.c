// A port for exported C that is loaded as a shared library: the test fills in the platform.
#include <stddef.h>

#include "systolix_platform.h"

struct systolix_platform test_platform;

const char* systolix_open_platform(struct systolix_platform* platform) {
  *platform = test_platform;
  return NULL;
}
