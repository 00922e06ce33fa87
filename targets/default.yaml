# For comparisons and UltraScale+ boards. Other targets take the keys that they leave out from here.
array: {rows: 16, columns: 16}
on_chip_kib: 512
axi_bits: 128
memory: {bytes_per_cycle: 16, latency_cycles: 32}
clock_mhz: 200
part: xczu3eg
max_burst: 16
pack_dsp: false
