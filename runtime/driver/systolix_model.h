// Runs a whole program, as `systolix export c` writes it, through the driver. C99, with no heap.
#ifndef SYSTOLIX_MODEL_H
#define SYSTOLIX_MODEL_H

#include "systolix_driver.h"

#ifdef __cplusplus
extern "C" {
#endif

// Dense and row-major. An element q stands for scale * (q - zero_point), unless the scale is 0.
struct systolix_tensor {
  const char* name;
  const char* type;  // as numpy spells it
  uint32_t rank;
  const int32_t* shape;
  float scale;
  int32_t zero_point;
  enum systolix_region region;
  uint32_t offset;
  uint32_t bytes;
};

// A host step if `run_on_host` is not null, and otherwise a segment.
struct systolix_step {
  bool (*run_on_host)(uint8_t* const regions[]);
  struct systolix_segment segment;
};

struct systolix_program {
  uint32_t isa_version;
  uint32_t target_id;
  const void* constants;
  uint32_t region_bytes[SYSTOLIX_REG_REGION_SIZE_COUNT];
  uint32_t step_count;
  const struct systolix_step* steps;
  uint32_t input_count;
  const struct systolix_tensor* inputs;
  uint32_t output_count;
  const struct systolix_tensor* outputs;
};

// A program in memory. The caller provides the storage.
struct systolix_model {
  struct systolix_device device;
  const struct systolix_program* program;
  uint8_t* regions[SYSTOLIX_REG_REGION_BASE_COUNT];
  uint64_t cycles;  // of the last run's segments
};

// Physically contiguous memory that the accelerator can reach.
struct systolix_memory {
  void* data;
  uint32_t address;  // on the accelerator's bus: a multiple of SYSTOLIX_REGION_ALIGNMENT
  uint32_t bytes;
};

uint64_t systolix_memory_needed(const struct systolix_program* program);

// Checks the hardware, stops any run that was left behind, lays out the regions in `memory` and
// copies the constants there. Time limits are in the port's ticks.
enum systolix_result systolix_load(struct systolix_model* model,
                                   const struct systolix_program* program,
                                   const struct systolix_port* port, struct systolix_memory memory,
                                   uint32_t limit);

// Where to put an input before each run, or find an output after it.
void* systolix_tensor_data(const struct systolix_model* model,
                           const struct systolix_tensor* tensor);

// Runs every step. A segment that takes longer than `limit` is aborted.
enum systolix_result systolix_run(struct systolix_model* model, uint32_t limit);

#ifdef __cplusplus
}
#endif

#endif
