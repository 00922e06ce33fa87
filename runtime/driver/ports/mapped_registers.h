// Register accesses for a port whose context is the registers' address.
#ifndef SYSTOLIX_MAPPED_REGISTERS_H
#define SYSTOLIX_MAPPED_REGISTERS_H

#include <stdint.h>

// Orders memory and device accesses. A compiler's own fence orders only what other cores see.
static inline void device_barrier(void) {
#if defined(__aarch64__) || (defined(__ARM_ARCH) && __ARM_ARCH >= 7)
  __asm__ volatile("dsb sy" ::: "memory");
#elif defined(__riscv)
  __asm__ volatile("fence iorw, iorw" ::: "memory");
#else
  __sync_synchronize();
#endif
}

static inline uint32_t read_mapped_register(void* registers, uint32_t offset) {
  const uint32_t value = ((volatile uint32_t*)registers)[offset / sizeof(uint32_t)];
  device_barrier();
  return value;
}

static inline void write_mapped_register(void* registers, uint32_t offset, uint32_t value) {
  device_barrier();
  ((volatile uint32_t*)registers)[offset / sizeof(uint32_t)] = value;
  device_barrier();
}

#endif
