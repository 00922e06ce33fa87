# For the largest ECP5, with open tools only.
array: {rows: 8, columns: 8}
on_chip_kib: 256
axi_bits: 64
memory: {bytes_per_cycle: 8, latency_cycles: 32}
clock_mhz: 100
part: LFE5U-85F
wide_lanes: false  # they would double its LUTs
