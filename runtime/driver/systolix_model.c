#include "systolix_model.h"

#include <stddef.h>

static uint64_t whole_pages(uint64_t bytes) {
  return (bytes + SYSTOLIX_REGION_ALIGNMENT - 1) & ~(uint64_t)(SYSTOLIX_REGION_ALIGNMENT - 1);
}

uint64_t systolix_memory_needed(const struct systolix_program* program) {
  uint64_t bytes = 0;
  for (uint32_t i = 0; i < SYSTOLIX_REG_REGION_SIZE_COUNT; ++i) {
    bytes += whole_pages(program->region_bytes[i]);
  }
  return bytes;
}

enum systolix_result systolix_load(struct systolix_model* model,
                                   const struct systolix_program* program,
                                   const struct systolix_port* port, struct systolix_memory memory,
                                   uint32_t limit) {
  if (program->isa_version > SYSTOLIX_ISA_VERSION) return SYSTOLIX_WRONG_VERSION;
  const uint64_t needed = systolix_memory_needed(program);
  if (needed > memory.bytes || memory.address + needed > UINT64_C(1) << 32) {
    return SYSTOLIX_BAD_BUFFER;
  }
  model->program = program;
  model->cycles = 0;
  enum systolix_result result = systolix_open(&model->device, port, program->target_id);
  if (result == SYSTOLIX_OK) result = systolix_abort(&model->device, limit);
  if (result != SYSTOLIX_OK) return result;

  uint8_t* const data = memory.data;
  const uint8_t* const constants = program->constants;
  for (uint32_t i = 0; i < program->region_bytes[SYSTOLIX_REGION_CONSTANTS]; ++i) {
    data[i] = constants[i];
  }
  uint32_t offset = 0;
  for (uint32_t i = 0; i < SYSTOLIX_REG_REGION_BASE_COUNT && result == SYSTOLIX_OK; ++i) {
    const struct systolix_buffer buffer = {data + offset, memory.address + offset,
                                           program->region_bytes[i]};
    model->regions[i] = data + offset;
    result = systolix_bind(&model->device, (enum systolix_region)i, buffer);
    offset += (uint32_t)whole_pages(buffer.bytes);
  }
  return result;
}

void* systolix_tensor_data(const struct systolix_model* model,
                           const struct systolix_tensor* tensor) {
  return model->regions[tensor->region] + tensor->offset;
}

static enum systolix_result run_step(struct systolix_model* model, const struct systolix_step* step,
                                     uint32_t limit) {
  if (step->run_on_host != NULL) {
    return step->run_on_host(model->regions) ? SYSTOLIX_OK : SYSTOLIX_HOST_ERROR;
  }
  enum systolix_result result = systolix_start(&model->device, &step->segment);
  if (result != SYSTOLIX_OK) return result;
  result = systolix_wait(&model->device, limit);
  if (result == SYSTOLIX_TIMEOUT) systolix_abort(&model->device, limit);
  model->cycles += systolix_read_counters(&model->device).cycles;
  return result;
}

enum systolix_result systolix_run(struct systolix_model* model, uint32_t limit) {
  enum systolix_result result = SYSTOLIX_OK;
  model->cycles = 0;
  for (uint32_t i = 0; i < model->program->step_count && result == SYSTOLIX_OK; ++i) {
    result = run_step(model, &model->program->steps[i], limit);
  }
  return result;
}
