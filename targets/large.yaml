# For big parts.
array: {rows: 32, columns: 32}
on_chip_kib: 2048
axi_bits: 256
memory: {bytes_per_cycle: 32, latency_cycles: 32}
clock_mhz: 200
part: xczu9eg
