// The accelerator's 32-bit control registers, as byte offsets and bit masks.
// Generated from core/isa/isa.yaml by the build target regenerate-isa. Do not edit.
// clang-format off
#ifndef SYSTOLIX_REGISTERS_H
#define SYSTOLIX_REGISTERS_H

#define SYSTOLIX_ISA_VERSION 2u
#define SYSTOLIX_REGION_ALIGNMENT 4096u  // Every region's base address is a multiple of this.

#define SYSTOLIX_REG_ISA_VERSION 0x00u  // The instruction set's version.
#define SYSTOLIX_REG_TARGET_ID 0x04u  // The identity of the hardware's parameters.
#define SYSTOLIX_REG_CONTROL 0x08u  // Commands.
#define SYSTOLIX_CONTROL_START (1u << 0)  // Starts a run, unless one is under way.
#define SYSTOLIX_CONTROL_ABORT (1u << 1)  // Stops the run once the bursts in flight have ended.
#define SYSTOLIX_CONTROL_ACKNOWLEDGE (1u << 2)  // Clears `done` and the interrupt.
#define SYSTOLIX_REG_STATUS 0x0cu  // The state of the run.
#define SYSTOLIX_STATUS_BUSY (1u << 0)  // A run is under way.
#define SYSTOLIX_STATUS_DONE (1u << 1)  // A run has ended; the interrupt line follows this bit.
#define SYSTOLIX_REG_FAULT 0x10u  // Why the last run stopped, as a `fault` value.
#define SYSTOLIX_REG_NARROW_TARGET_ID 0x14u  // The identity of the same hardware without wide lanes, whose programs it runs too.
#define SYSTOLIX_REG_REGION_BASE 0x20u  // Bus address of each region.
#define SYSTOLIX_REG_REGION_BASE_COUNT 4u
#define SYSTOLIX_REG_REGION_SIZE 0x30u  // Bytes in each region, a multiple of the bus width.
#define SYSTOLIX_REG_REGION_SIZE_COUNT 4u
#define SYSTOLIX_REG_STREAM_START 0x40u  // Offset in the constants of the weight, transfer and compute streams, a multiple of 64.
#define SYSTOLIX_REG_STREAM_START_COUNT 3u
#define SYSTOLIX_REG_STREAM_END 0x50u  // Offset just after each stream.
#define SYSTOLIX_REG_STREAM_END_COUNT 3u
#define SYSTOLIX_REG_CYCLES 0x60u  // Cycles of the last run, low word first.
#define SYSTOLIX_REG_CYCLES_COUNT 2u
#define SYSTOLIX_REG_ARRAY_CYCLES 0x68u  // Cycles that issued a step to the array.
#define SYSTOLIX_REG_VECTOR_CYCLES 0x6cu  // Cycles that issued any other step.
#define SYSTOLIX_REG_WEIGHT_STALLS 0x70u  // Cycles in which a pass waited for its weights.
#define SYSTOLIX_REG_ACTIVATION_STALLS 0x74u  // Cycles in which it waited for tokens or lane registers.
#define SYSTOLIX_REG_LOAD_BEATS 0x78u  // Bus beats read.
#define SYSTOLIX_REG_STORE_BEATS 0x7cu  // Bus beats written.

enum systolix_region {
  SYSTOLIX_REGION_CONSTANTS = 0,  // The program's instructions, weights and constant tensors.
  SYSTOLIX_REGION_SCRATCH = 1,  // Tensors between layers that do not stay on chip.
  SYSTOLIX_REGION_INPUTS = 2,  // The model's inputs.
  SYSTOLIX_REGION_OUTPUTS = 3,  // The model's outputs.
};

enum systolix_fault {
  SYSTOLIX_FAULT_NONE = 0,  // The run ended normally.
  SYSTOLIX_FAULT_BUS = 1,  // The bus answered with an error.
  SYSTOLIX_FAULT_ADDRESS = 2,  // An address lay outside its region.
  SYSTOLIX_FAULT_INSTRUCTION = 3,  // An instruction had an unknown operation, a reserved bit set or a count of zero.
  SYSTOLIX_FAULT_ABORTED = 4,  // The host stopped the run.
};

#endif
