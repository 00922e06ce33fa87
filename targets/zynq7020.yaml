# For the PYNQ-Z2 and other Zynq-7020 boards.
array: {rows: 16, columns: 16}
on_chip_kib: 384
axi_bits: 64
memory: {bytes_per_cycle: 8, latency_cycles: 32}
clock_mhz: 100
part: xc7z020
pack_dsp: true
