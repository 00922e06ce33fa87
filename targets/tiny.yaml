# For mid-size ECP5 parts: it is small, but needs 41 DSPs. In tests, it forces small chunks.
array: {rows: 4, columns: 4}
on_chip_kib: 32
axi_bits: 32
memory: {bytes_per_cycle: 4, latency_cycles: 32}
clock_mhz: 100
part: LFE5U-45F
