// The accelerator's driver: C99, with no heap and no dependencies. See docs/driver.md.
#ifndef SYSTOLIX_DRIVER_H
#define SYSTOLIX_DRIVER_H

#include <stdbool.h>
#include <stdint.h>

#include "systolix_registers.h"

#ifdef __cplusplus
extern "C" {
#endif

enum systolix_result {
  SYSTOLIX_OK,
  SYSTOLIX_WRONG_VERSION,
  SYSTOLIX_WRONG_TARGET,
  SYSTOLIX_BAD_BUFFER,
  SYSTOLIX_BAD_SEGMENT,
  SYSTOLIX_BUSY,
  SYSTOLIX_NOT_STARTED,
  SYSTOLIX_TIMEOUT,
  SYSTOLIX_BUS_ERROR,
  SYSTOLIX_ADDRESS_ERROR,
  SYSTOLIX_ILLEGAL_INSTRUCTION,
  SYSTOLIX_ABORTED,
  SYSTOLIX_UNKNOWN_FAULT,
  SYSTOLIX_HOST_ERROR
};

// All that the driver needs from a board. Each function gets `context` first.
struct systolix_port {
  void* context;
  // Register accesses, in order with each other and with earlier and later memory accesses.
  uint32_t (*read)(void* context, uint32_t offset);
  void (*write)(void* context, uint32_t offset, uint32_t value);
  // Waits for the interrupt, for at most `limit` ticks of the port's choosing, and returns how many
  // passed. It may return early, so a port with no interrupt can pause for one tick and return 1.
  uint32_t (*wait)(void* context, uint32_t limit);
  // Write the processor's cached copy back to memory, and discard it. Null if memory is coherent.
  void (*clean)(void* context, const void* data, uint32_t bytes);
  void (*invalidate)(void* context, const void* data, uint32_t bytes);
};

// Physically contiguous memory for one region.
struct systolix_buffer {
  const void* data;  // as the processor sees it
  uint32_t address;  // as the accelerator sees it: a multiple of SYSTOLIX_REGION_ALIGNMENT
  uint32_t bytes;    // a multiple of the bus width
};

// Offsets in the constants of the weight, transfer and compute streams.
struct systolix_segment {
  uint32_t start[SYSTOLIX_REG_STREAM_START_COUNT];
  uint32_t end[SYSTOLIX_REG_STREAM_END_COUNT];
};

// All but `cycles` wrap around.
struct systolix_counters {
  uint64_t cycles;
  uint32_t array_cycles;
  uint32_t vector_cycles;
  uint32_t weight_stalls;
  uint32_t activation_stalls;
  uint32_t load_beats;
  uint32_t store_beats;
};

// The caller provides the storage, and leaves the members to the driver.
struct systolix_device {
  struct systolix_port port;
  struct systolix_buffer regions[SYSTOLIX_REG_REGION_BASE_COUNT];
  bool running;
};

// Checks that the hardware is the one that a program was compiled for.
enum systolix_result systolix_open(struct systolix_device* device, const struct systolix_port* port,
                                   uint32_t target_id);

// The constants must be in place by now. The other regions may change between runs.
enum systolix_result systolix_bind(struct systolix_device* device, enum systolix_region region,
                                   struct systolix_buffer buffer);

enum systolix_result systolix_start(struct systolix_device* device,
                                    const struct systolix_segment* segment);

// Waits for the run to end, and says how it did. After SYSTOLIX_TIMEOUT it is still under way: wait
// again or abort it. After any other result the accelerator is ready for the next run.
enum systolix_result systolix_wait(struct systolix_device* device, uint32_t limit);

// Stops any run, even one that another process left behind. SYSTOLIX_TIMEOUT means that bursts are
// still in flight, so the buffers must stay.
enum systolix_result systolix_abort(struct systolix_device* device, uint32_t limit);

// Those of the last run, or so far of the one under way.
struct systolix_counters systolix_read_counters(const struct systolix_device* device);

const char* systolix_describe(enum systolix_result result);

#ifdef __cplusplus
}
#endif

#endif
