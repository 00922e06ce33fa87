#include "systolix_driver.h"

#include <stddef.h>

enum { REGISTER_BYTES = 4, STREAM_ALIGNMENT = 64 };

static uint32_t read_register(const struct systolix_device* device, uint32_t offset) {
  return device->port.read(device->port.context, offset);
}

static void write_register(const struct systolix_device* device, uint32_t offset, uint32_t value) {
  device->port.write(device->port.context, offset, value);
}

static bool status_has(const struct systolix_device* device, uint32_t bits) {
  return (read_register(device, SYSTOLIX_REG_STATUS) & bits) != 0;
}

static bool is_busy(const struct systolix_device* device) {
  return device->running || status_has(device, SYSTOLIX_STATUS_BUSY);
}

typedef void cache_operation(void* context, const void* data, uint32_t bytes);

static void maintain(const struct systolix_device* device, cache_operation* operation,
                     uint32_t region) {
  const struct systolix_buffer* buffer = &device->regions[region];
  if (operation != NULL && buffer->bytes > 0) {
    operation(device->port.context, buffer->data, buffer->bytes);
  }
}

// Outputs are cleaned too, or a dirty line could be evicted over the accelerator's results.
static void maintain_tensors(const struct systolix_device* device, cache_operation* operation) {
  maintain(device, operation, SYSTOLIX_REGION_SCRATCH);
  maintain(device, operation, SYSTOLIX_REGION_INPUTS);
  maintain(device, operation, SYSTOLIX_REGION_OUTPUTS);
}

static enum systolix_result result_of(uint32_t fault) {
  switch (fault) {
    case SYSTOLIX_FAULT_NONE:
      return SYSTOLIX_OK;
    case SYSTOLIX_FAULT_BUS:
      return SYSTOLIX_BUS_ERROR;
    case SYSTOLIX_FAULT_ADDRESS:
      return SYSTOLIX_ADDRESS_ERROR;
    case SYSTOLIX_FAULT_INSTRUCTION:
      return SYSTOLIX_ILLEGAL_INSTRUCTION;
    case SYSTOLIX_FAULT_ABORTED:
      return SYSTOLIX_ABORTED;
    default:
      return SYSTOLIX_UNKNOWN_FAULT;
  }
}

enum systolix_result systolix_open(struct systolix_device* device, const struct systolix_port* port,
                                   uint32_t target_id) {
  *device = (struct systolix_device){.port = *port};
  if (read_register(device, SYSTOLIX_REG_ISA_VERSION) != SYSTOLIX_ISA_VERSION) {
    return SYSTOLIX_WRONG_VERSION;
  }
  if (read_register(device, SYSTOLIX_REG_TARGET_ID) != target_id &&
      read_register(device, SYSTOLIX_REG_NARROW_TARGET_ID) != target_id) {
    return SYSTOLIX_WRONG_TARGET;
  }
  return SYSTOLIX_OK;
}

enum systolix_result systolix_bind(struct systolix_device* device, enum systolix_region region,
                                   struct systolix_buffer buffer) {
  const uint64_t end = (uint64_t)buffer.address + buffer.bytes;
  if ((uint32_t)region >= SYSTOLIX_REG_REGION_BASE_COUNT ||
      buffer.address % SYSTOLIX_REGION_ALIGNMENT != 0 || end > UINT64_C(1) << 32) {
    return SYSTOLIX_BAD_BUFFER;
  }
  if (is_busy(device)) return SYSTOLIX_BUSY;
  device->regions[region] = buffer;
  if (region == SYSTOLIX_REGION_CONSTANTS) maintain(device, device->port.clean, region);
  return SYSTOLIX_OK;
}

enum systolix_result systolix_start(struct systolix_device* device,
                                    const struct systolix_segment* segment) {
  for (uint32_t i = 0; i < SYSTOLIX_REG_STREAM_START_COUNT; ++i) {
    if (segment->start[i] % STREAM_ALIGNMENT != 0 || segment->start[i] > segment->end[i] ||
        segment->end[i] > device->regions[SYSTOLIX_REGION_CONSTANTS].bytes) {
      return SYSTOLIX_BAD_SEGMENT;
    }
  }
  if (is_busy(device)) return SYSTOLIX_BUSY;

  maintain_tensors(device, device->port.clean);
  write_register(device, SYSTOLIX_REG_CONTROL, SYSTOLIX_CONTROL_ACKNOWLEDGE);
  // Unbound regions get size 0, so that nothing reaches the buffers of an earlier user.
  for (uint32_t i = 0; i < SYSTOLIX_REG_REGION_BASE_COUNT; ++i) {
    const struct systolix_buffer* buffer = &device->regions[i];
    write_register(device, SYSTOLIX_REG_REGION_BASE + i * REGISTER_BYTES, buffer->address);
    write_register(device, SYSTOLIX_REG_REGION_SIZE + i * REGISTER_BYTES, buffer->bytes);
  }
  for (uint32_t i = 0; i < SYSTOLIX_REG_STREAM_START_COUNT; ++i) {
    write_register(device, SYSTOLIX_REG_STREAM_START + i * REGISTER_BYTES, segment->start[i]);
    write_register(device, SYSTOLIX_REG_STREAM_END + i * REGISTER_BYTES, segment->end[i]);
  }
  write_register(device, SYSTOLIX_REG_CONTROL, SYSTOLIX_CONTROL_START);
  device->running = true;
  return SYSTOLIX_OK;
}

enum systolix_result systolix_wait(struct systolix_device* device, uint32_t limit) {
  if (!device->running) return SYSTOLIX_NOT_STARTED;
  while (!status_has(device, SYSTOLIX_STATUS_DONE)) {
    if (limit == 0) return SYSTOLIX_TIMEOUT;
    // Each wait counts for at least a tick, so that no port can make this loop endless.
    const uint32_t passed = device->port.wait(device->port.context, limit);
    const uint32_t charged = passed == 0 ? 1 : passed;
    limit -= charged < limit ? charged : limit;
  }
  const uint32_t fault = read_register(device, SYSTOLIX_REG_FAULT);
  write_register(device, SYSTOLIX_REG_CONTROL, SYSTOLIX_CONTROL_ACKNOWLEDGE);
  device->running = false;
  maintain_tensors(device, device->port.invalidate);
  return result_of(fault);
}

enum systolix_result systolix_abort(struct systolix_device* device, uint32_t limit) {
  if (!is_busy(device)) return SYSTOLIX_OK;
  device->running = true;
  write_register(device, SYSTOLIX_REG_CONTROL, SYSTOLIX_CONTROL_ABORT);
  return systolix_wait(device, limit) == SYSTOLIX_TIMEOUT ? SYSTOLIX_TIMEOUT : SYSTOLIX_OK;
}

// During a run, the low word may carry between two reads.
static uint64_t read_cycles(const struct systolix_device* device) {
  const uint32_t high_before = read_register(device, SYSTOLIX_REG_CYCLES + REGISTER_BYTES);
  const uint32_t low = read_register(device, SYSTOLIX_REG_CYCLES);
  const uint32_t high = read_register(device, SYSTOLIX_REG_CYCLES + REGISTER_BYTES);
  return (uint64_t)high << 32 | (high == high_before ? low : 0);
}

struct systolix_counters systolix_read_counters(const struct systolix_device* device) {
  struct systolix_counters counters;
  counters.cycles = read_cycles(device);
  counters.array_cycles = read_register(device, SYSTOLIX_REG_ARRAY_CYCLES);
  counters.vector_cycles = read_register(device, SYSTOLIX_REG_VECTOR_CYCLES);
  counters.weight_stalls = read_register(device, SYSTOLIX_REG_WEIGHT_STALLS);
  counters.activation_stalls = read_register(device, SYSTOLIX_REG_ACTIVATION_STALLS);
  counters.load_beats = read_register(device, SYSTOLIX_REG_LOAD_BEATS);
  counters.store_beats = read_register(device, SYSTOLIX_REG_STORE_BEATS);
  return counters;
}

const char* systolix_describe(enum systolix_result result) {
  switch (result) {
    case SYSTOLIX_OK:
      return "success";
    case SYSTOLIX_WRONG_VERSION:
      return "the hardware has another version of the instruction set";
    case SYSTOLIX_WRONG_TARGET:
      return "the hardware is not the target that the program was compiled for";
    case SYSTOLIX_BAD_BUFFER:
      return "a buffer is too small, not 4 KiB aligned, beyond 4 GiB or for no region";
    case SYSTOLIX_BAD_SEGMENT:
      return "an instruction stream is not aligned or lies outside the constants";
    case SYSTOLIX_BUSY:
      return "a run is under way";
    case SYSTOLIX_NOT_STARTED:
      return "no run is under way";
    case SYSTOLIX_TIMEOUT:
      return "the time limit has passed";
    case SYSTOLIX_BUS_ERROR:
      return "the bus answered with an error";
    case SYSTOLIX_ADDRESS_ERROR:
      return "an address lay outside its region";
    case SYSTOLIX_ILLEGAL_INSTRUCTION:
      return "an instruction was illegal";
    case SYSTOLIX_ABORTED:
      return "the run was aborted";
    case SYSTOLIX_HOST_ERROR:
      return "a host step met an index out of range, or ran out of memory";
    case SYSTOLIX_UNKNOWN_FAULT:
      break;
  }
  return "the hardware reported a fault that this driver does not know";
}
