// A port for Linux user space. Registers and the interrupt come from a UIO device named
// "systolix", and contiguous memory from the u-dma-buf module's buffer "udmabuf0".
#define _POSIX_C_SOURCE 200809L

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

#include "mapped_registers.h"
#include "systolix_platform.h"

#ifndef SYSTOLIX_ROOT  // of /dev and /sys
#define SYSTOLIX_ROOT ""
#endif
#ifndef SYSTOLIX_DMA_BUFFER
#define SYSTOLIX_DMA_BUFFER "udmabuf0"
#endif

#define UIO_CLASS SYSTOLIX_ROOT "/sys/class/uio/"
#define BUFFER_CLASS SYSTOLIX_ROOT "/sys/class/u-dma-buf/" SYSTOLIX_DMA_BUFFER "/"
#define BUFFER_DEVICE SYSTOLIX_ROOT "/dev/" SYSTOLIX_DMA_BUFFER

enum { REGISTER_BYTES = 256, TIME_LIMIT_MS = 60000, TEXT_BYTES = 512 };

static int uio = -1;
static int sync_for_device = -1;
static int sync_for_cpu = -1;
static const uint8_t* buffer;

static const char* cannot(const char* verb, const char* path) {
  static char message[2 * TEXT_BYTES];
  snprintf(message, sizeof message, "cannot %s %s: %s", verb, path, strerror(errno));
  return message;
}

static bool read_line(const char* path, char line[TEXT_BYTES]) {
  FILE* file = fopen(path, "r");
  if (file == NULL) return false;
  if (fgets(line, TEXT_BYTES, file) == NULL) line[0] = '\0';
  fclose(file);
  return true;
}

// A tick is a millisecond. The kernel masks the interrupt each time that it fires.
static uint32_t wait(void* context, uint32_t limit) {
  (void)context;
  (void)limit;
  uint32_t word = 1;
  const bool unmasked = write(uio, &word, sizeof word) == sizeof word;
  struct pollfd interrupt = {.fd = unmasked ? uio : -1, .events = POLLIN};
  const bool fired = poll(&interrupt, 1, 1) > 0 && read(uio, &word, sizeof word) == sizeof word;
  return fired ? 0 : 1;
}

// u-dma-buf takes one number: the offset above bit 32, the size in multiples of 16 below it, the
// direction (here both ways) in bits 2 and 3, and a 1.
static void synchronize(int control, const void* data, uint32_t bytes) {
  const uint64_t offset = (uint64_t)((const uint8_t*)data - buffer);
  if (dprintf(control, "0x%016" PRIx64 "\n", offset << 32 | ((bytes + 15) & ~15U) | 1) < 0) {
    perror("u-dma-buf");
    exit(EXIT_FAILURE);  // results would be wrong without a sign
  }
}

static void clean(void* context, const void* data, uint32_t bytes) {
  (void)context;
  synchronize(sync_for_device, data, bytes);
}

static void invalidate(void* context, const void* data, uint32_t bytes) {
  (void)context;
  synchronize(sync_for_cpu, data, bytes);
}

static bool find_uio(char path[TEXT_BYTES]) {
  bool found = false;
  glob_t names;
  if (glob(UIO_CLASS "uio*/name", 0, NULL, &names) != 0) return false;
  for (size_t i = 0; i < names.gl_pathc && !found; ++i) {
    char name[TEXT_BYTES];
    // Some kernels keep the device tree's unit address in the name.
    if (!read_line(names.gl_pathv[i], name)) continue;
    name[strcspn(name, "@\n")] = '\0';
    found = strcmp(name, "systolix") == 0;
    const char* device = names.gl_pathv[i] + strlen(UIO_CLASS);
    snprintf(path, TEXT_BYTES, SYSTOLIX_ROOT "/dev/%.*s", (int)strcspn(device, "/"), device);
  }
  globfree(&names);
  return found;
}

static const char* open_registers(struct systolix_port* port) {
  char path[TEXT_BYTES];
  if (!find_uio(path)) return "no UIO device is named systolix; see the device tree in README.md";
  uio = open(path, O_RDWR | O_CLOEXEC);
  if (uio < 0) return cannot("open", path);
  if (flock(uio, LOCK_EX | LOCK_NB) != 0) return "another process is using the accelerator";
  void* registers = mmap(NULL, REGISTER_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, uio, 0);
  if (registers == MAP_FAILED) return cannot("map", path);
  *port = (struct systolix_port){
      registers, read_mapped_register, write_mapped_register, wait, clean, invalidate};
  return NULL;
}

static const char* open_memory(struct systolix_memory* memory) {
  char line[TEXT_BYTES];
  if (!read_line(BUFFER_CLASS "phys_addr", line)) return cannot("read", BUFFER_CLASS "phys_addr");
  const uint64_t address = strtoull(line, NULL, 0);
  if (!read_line(BUFFER_CLASS "size", line)) return cannot("read", BUFFER_CLASS "size");
  const uint64_t bytes = strtoull(line, NULL, 0);
  if (address + bytes > UINT64_C(1) << 32) return "the u-dma-buf buffer ends above 4 GiB";

  sync_for_device = open(BUFFER_CLASS "sync_for_device", O_WRONLY | O_CLOEXEC);
  if (sync_for_device < 0) return cannot("open", BUFFER_CLASS "sync_for_device");
  sync_for_cpu = open(BUFFER_CLASS "sync_for_cpu", O_WRONLY | O_CLOEXEC);
  if (sync_for_cpu < 0) return cannot("open", BUFFER_CLASS "sync_for_cpu");
  const int device = open(BUFFER_DEVICE, O_RDWR | O_CLOEXEC);
  if (device < 0) return cannot("open", BUFFER_DEVICE);
  void* data = mmap(NULL, (size_t)bytes, PROT_READ | PROT_WRITE, MAP_SHARED, device, 0);
  if (data == MAP_FAILED) return cannot("map", BUFFER_DEVICE);
  buffer = data;
  *memory = (struct systolix_memory){data, (uint32_t)address, (uint32_t)bytes};
  return NULL;
}

const char* systolix_open_platform(struct systolix_platform* platform) {
  platform->time_limit = TIME_LIMIT_MS;
  const char* problem = open_registers(&platform->port);
  return problem != NULL ? problem : open_memory(&platform->memory);
}
