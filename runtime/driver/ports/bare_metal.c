// A port with no operating system and no interrupt, where pointers are bus addresses. Define:
//
//   SYSTOLIX_REGISTERS      the registers' address
//   SYSTOLIX_MEMORY_BYTES   the size of the static buffer for the regions
//   SYSTOLIX_COHERENT       if the accelerator and the processor see the same memory; or else
//   SYSTOLIX_CLEAN(data, bytes) and SYSTOLIX_INVALIDATE(data, bytes), which maintain the cache
#include <stddef.h>

#include "mapped_registers.h"
#include "systolix_platform.h"

#if !defined(SYSTOLIX_REGISTERS) || !defined(SYSTOLIX_MEMORY_BYTES)
#error "define SYSTOLIX_REGISTERS and SYSTOLIX_MEMORY_BYTES"
#endif

#if defined(SYSTOLIX_COHERENT)
#define SYSTOLIX_CLEAN(data, bytes) ((void)(data), (void)(bytes))
#define SYSTOLIX_INVALIDATE(data, bytes) ((void)(data), (void)(bytes))
#elif !defined(SYSTOLIX_CLEAN) || !defined(SYSTOLIX_INVALIDATE)
#error "define SYSTOLIX_COHERENT, or else SYSTOLIX_CLEAN and SYSTOLIX_INVALIDATE"
#endif

// A tick is one poll, which takes the accelerator two cycles or more.
enum { TIME_LIMIT_POLLS = 500000000 };

static uint8_t memory[SYSTOLIX_MEMORY_BYTES] __attribute__((aligned(SYSTOLIX_REGION_ALIGNMENT)));

static uint32_t wait(void* context, uint32_t limit) {
  (void)context;
  (void)limit;
  return 1;
}

static void clean(void* context, const void* data, uint32_t bytes) {
  (void)context;
  SYSTOLIX_CLEAN(data, bytes);
}

static void invalidate(void* context, const void* data, uint32_t bytes) {
  (void)context;
  SYSTOLIX_INVALIDATE(data, bytes);
}

const char* systolix_open_platform(struct systolix_platform* platform) {
  const uintptr_t address = (uintptr_t)memory;
  if ((uint32_t)address != address) return "the buffer lies above 4 GiB";
  void* const registers = (void*)(uintptr_t)(SYSTOLIX_REGISTERS);  // NOLINT(*-no-int-to-ptr)
  *platform = (struct systolix_platform){
      .port = {registers, read_mapped_register, write_mapped_register, wait, clean, invalidate},
      .memory = {memory, (uint32_t)address, sizeof memory},
      .time_limit = TIME_LIMIT_POLLS,
  };
  return NULL;
}
