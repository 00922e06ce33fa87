# The instruction set and the control registers. Everything that encodes, decodes, prints or
# documents them is generated from this file.
#
# Fields are packed in the order listed, from bit 0 of the first byte; the bits after the last field
# are reserved and zero. A field is `name: [type, meaning]`, where the type is `bool`, `uN`, `sN` or
# an enumeration, and a third item gives a default other than zero. Add new fields and values at the
# end, with zero keeping the old behaviour.
#
# An instruction may have an `overlay`: while the flag `when` is set, the bits of the fields `from`
# to `to` hold the overlay's fields instead, which fill them.
version: 2

constants:
  queue_depth: [16, Instructions that each stream fetches ahead.]
  reads_in_flight: [16, Read bursts outstanding on the bus.]
  prefetch_reads: [4, Weights far ahead of their use wait until fewer reads than this are outstanding.]
  writes_in_flight: [8, Write bursts outstanding on the bus.]
  region_alignment: [4096, Every region's base address is a multiple of this.]
  line_depth: [64, Entries of a line buffer; a depthwise line is at most this less `line_taps` long.]
  bias_rows: [4, "Weight-stream rows that hold a group's int32 biases, low byte first."]
  scale_rows: [5, "Rows that hold a group's int32 multipliers, low byte first, and then its shifts."]
  table_rows: [64, "Rows that hold a lookup table, four entries in the first bytes of each."]
  fraction_bits: [10, Fraction bits of an interpolated coordinate.]
  scratchpad_latency: [4, Cycles from a scratchpad read's request to its data.]
  store_latency: [8, Cycles from the grant of a write burst to its first beat.]
  prepare_delay: [3, Cycles from the start of a pass until the next one's weights may load.]
  prepare_lead: [2, Cycles from the start of a pass's weight load until the pass may start.]
  pipeline_latency: [21, "Cycles from a step's issue to its write, besides one for each array row."]
  lane_registers: [64, 32-bit registers that each wide lane has.]
  register_latency: [19, Cycles from the step that ends a total until a pass may use the registers.]
  gather_entries: [256, Accumulators that `gather` chooses among.]
  distance_shift: [6, Bits by which `distance` shifts its operand.]

enums:
  region:
    bits: 2
    values:
      constants: The program's instructions, weights and constant tensors.
      scratch: Tensors between layers that do not stay on chip.
      inputs: The model's inputs.
      outputs: The model's outputs.
  transfer_op:
    bits: 3
    values:
      wait: Only takes its tokens.
      load: Copies external memory to the scratchpad.
      store: Copies the scratchpad to external memory.
  compute_op:
    bits: 4
    values:
      wait: Only takes its tokens.
      set_table: Loads the lookup table from the weight stream.
      convolve: "`acc[c] += sum over r of x[r] * (w[r][c] - zero)`"
      depthwise: "`acc[c] += sum over g, j of x(y - g, x + j)[c] * (w[g * line_taps + j][c] - zero)`"
      add: "`acc[c] += (x[c] - zero) * scalar`"
      interpolate: "`acc[c] += (x[c] - zero) * wy * wx`, with bilinear weights from the fractions."
      multiply: "`acc[c] = s22(acc[c]) * (x[c] - zero)`"
      square: "`acc[c] = s16(acc[c]) * s22(acc[c])`"
      maximum: "`acc[c] = max(acc[c], x[c] - zero)`, comparing the low 9 bits as signed."
      minimum: "`acc[c] = min(acc[c], x[c] - zero)`, comparing the low 9 bits as signed."
      distance: "`acc[c] = s16(d) * s22(d)`, where `d = acc[c] - ((x[c] - zero) << distance_shift)`"
      transpose: "`acc[c] +=` byte `x` of what the line's pixel `c` reads."
      broadcast: "`acc[c] +=` the little-endian int32 in `x[0]` to `x[3]`."
      gather: "`acc[c] =` accumulator number `(origin - x[c]) mod gather_entries` of lane `c`."
  init:
    bits: 2
    values:
      keep: Continues from what an earlier instruction left in the accumulators.
      zero: Starts from zero; `maximum` and `minimum` start from their first operand.
      bias: Starts from biases in the weight stream; `maximum` and `minimum` ignore them.
  scale:
    bits: 2
    values:
      unit: Multiplier 1 and shift 0.
      shared: The first group's multipliers and shifts, from the weight stream, serve every group.
      per_group: Each group has its own in the weight stream.
  rounding:
    bits: 1
    values:
      twice: "TFLite's double rounding: ties up at bit 31, then away from zero at a larger shift."
      once: One rounding, with ties away from zero.
  register_map:
    bits: 2
    values:
      lanes: Line `y` uses register `r + y`, each lane its own.
      spread: Line `y` uses register `r + y / C` of lane `y % C`, for all lanes.
      pass: Every line uses register `r`, each lane its own.
  addend:
    bits: 2
    values:
      none: Nothing.
      value: The register.
      length: The number of bits up to and with its highest 1, from 0 to 32.
      bytes: "For lane `c`, its byte `c` as an int8; zero from lane 4 on."
  total:
    bits: 3
    values:
      none: Results go to the scratchpad.
      sum: Their sum goes to a register. It saturates to 32 bits.
      maximum: The greatest goes to a register.
      sum_of_bytes: "Like `sum`, but of the results after their zero point and clamp."
  fault:
    bits: 3
    values:
      none: The run ended normally.
      bus: The bus answered with an error.
      address: An address lay outside its region.
      instruction: An instruction had an unknown operation, a reserved bit set or a count of zero.
      aborted: The host stopped the run.

instructions:
  weight_fetch:
    bytes: 8
    meaning: Appends a run of the constants region to the weight stream.
    fields:
      offset: [u32, "First byte, a multiple of the weight word."]
      length: [u32, "Bytes, a multiple of the weight word."]
  transfer:
    bytes: 32
    meaning: Moves planes of rows between strided external memory and a dense run of the scratchpad.
    fields:
      op: [transfer_op, What to do.]
      region: [region, The external region.]
      after_loads: [bool, Starts once every earlier load has finished.]
      after_stores: [bool, Starts once every earlier store has finished.]
      compute_tokens: [u12, Starts once this many further compute instructions have finished.]
      offset: [u32, First byte in the region.]
      row_stride: [s32, External bytes from one row to the next.]
      plane_stride: [s32, External bytes from one plane to the next.]
      address: [u24, First byte in the scratchpad.]
      length: [u24, Bytes in a row., 1]
      rows: [u16, Rows in a plane., 1]
      planes: [u16, Planes., 1]
  compute:
    bytes: 64
    meaning: Runs one loop nest over the scratchpad, through the array or the vector lanes.
    fields:
      op: [compute_op, What each step does to its accumulators.]
      load_tokens: [u8, Starts once this many further loads have finished.]
      store_tokens: [u8, Starts once this many further stores have finished.]
      overlap: [u4, Starts once at most this many earlier compute instructions are unfinished.]
      groups: [u12, "Outermost loop, over groups of output lanes.", 1]
      taps_y: [u8, Outer loop over the taps that are summed., 1]
      taps_x: [u12, Inner loop over the taps that are summed., 1]
      count_y: [u12, Outer loop over pixels., 1]
      count_x: [u12, Inner loop over pixels., 1]
      source: [s24, Scratchpad address of the first read.]
      group_stride: [u12, Source bytes between groups.]
      tap_y_stride: [s24, Source bytes between outer taps.]
      tap_x_stride: [s24, Source bytes between inner taps.]
      y_stride: [s24, Source bytes between outer pixels.]
      x_stride: [s24, Source bytes between inner pixels.]
      source_unsigned: [bool, Source bytes are uint8; reading subtracts 128.]
      window: [bool, Bytes outside the rows and columns below read as `pad`.]
      y_rows: [u6, Window rows between outer pixels.]
      tap_rows: [u6, Window rows between outer taps.]
      first_row: [u12, First row inside the window.]
      end_row: [u12, First row after it.]
      first_column: [u20, First byte column inside the window.]
      end_column: [u20, First byte column after it.]
      pad: [s8, The value outside the window.]
      zero: [s8, "Zero point of the weights (array) or of the source (vector)."]
      scalar: [s22, The factor of `add`.]
      lead_y: [u3, Depthwise lines read before the first one that gives results.]
      lead_x: [u3, Depthwise pixels at the end of a line that give no result.]
      skip_y: [u3, Depthwise lines without results after each one with.]
      skip_x: [u3, Depthwise pixels without a result after each one with.]
      fraction_y: [u10, Fraction of the first row's coordinate.]
      fraction_y_step: [u10, Added for each outer pixel; a carry adds `tap_y_stride` to the source.]
      fraction_x: [u10, Fraction of the first column's coordinate.]
      fraction_x_step: [u10, Added for each inner pixel; a carry adds `tap_x_stride` to the source.]
      init: [init, Where a group's first tap finds its accumulators.]
      finish: [bool, A group's last tap goes to the output stage and not to the accumulators.]
      scale: [scale, Where the output stage's multipliers and shifts come from.]
      rounding: [rounding, How the output stage rounds.]
      output_zero: [s8, Added after rounding.]
      output_min: [s8, Lower end of the clamp., -128]
      output_max: [s8, Upper end of the clamp., 127]
      output_unsigned: [bool, Adds 128 after the clamp.]
      lookup: [bool, Then replaces the byte by its entry in the table.]
      destination: [u24, Scratchpad address of the first result.]
      output_y_stride: [s24, Destination bytes between outer pixels.]
      output_x_stride: [s24, Destination bytes between inner pixels.]
      lanes: [u7, "Bytes that a result writes, and destination bytes between groups.", 1]
      tail_lanes: [u7, Bytes that a result of the last group writes., 1]
      tail_on_x: [bool, "`tail_lanes` applies to the last inner pixel, and not to the last group."]
      own_tile: [bool, "`add` also loads its operands as a tile, and `convolve` uses that tile."]
      uses_registers: [bool, The fields of `register_use` take the place of the fractions.]
    overlay:
      name: register_use
      when: uses_registers
      from: fraction_y
      to: fraction_x_step
      fields:
        register_map: [register_map, Which register a line means by the number `r`.]
        addend: [addend, What each step adds to its accumulator first.]
        addend_register: [u6, Its register.]
        register_multiplies: [bool, The output stage's multiplier comes from a register.]
        multiplier_register: [u6, That register.]
        register_shifts: [bool, The low 6 bits of a register add to the output stage's shift.]
        shift_register: [u6, That register.]
        origin_register: [u6, The register that holds the `origin` of `gather`.]
        total: [total, What becomes of the results of a line.]
        total_register: [u6, The register that takes the total.]
        continues_total: [bool, The total includes what that register held.]

# 32-bit registers. `count` repeats one at consecutive addresses; `bits` names single bits from 0 up.
registers:
  isa_version: {offset: 0x00, access: read, meaning: The instruction set's version.}
  target_id: {offset: 0x04, access: read, meaning: The identity of the hardware's parameters.}
  control:
    offset: 0x08
    access: write
    meaning: Commands.
    bits:
      start: Starts a run, unless one is under way.
      abort: Stops the run once the bursts in flight have ended.
      acknowledge: Clears `done` and the interrupt.
  status:
    offset: 0x0c
    access: read
    meaning: The state of the run.
    bits:
      busy: A run is under way.
      done: A run has ended; the interrupt line follows this bit.
  fault: {offset: 0x10, access: read, meaning: "Why the last run stopped, as a `fault` value."}
  narrow_target_id:
    offset: 0x14
    access: read
    meaning: The identity of the same hardware without wide lanes, whose programs it runs too.
  region_base: {offset: 0x20, count: 4, access: read_write, meaning: Bus address of each region.}
  region_size:
    offset: 0x30
    count: 4
    access: read_write
    meaning: Bytes in each region, a multiple of the bus width.
  stream_start:
    offset: 0x40
    count: 3
    access: read_write
    meaning: Offset in the constants of the weight, transfer and compute streams, a multiple of 64.
  stream_end: {offset: 0x50, count: 3, access: read_write, meaning: Offset just after each stream.}
  cycles: {offset: 0x60, count: 2, access: read, meaning: "Cycles of the last run, low word first."}
  array_cycles: {offset: 0x68, access: read, meaning: Cycles that issued a step to the array.}
  vector_cycles: {offset: 0x6c, access: read, meaning: Cycles that issued any other step.}
  weight_stalls: {offset: 0x70, access: read, meaning: Cycles in which a pass waited for its weights.}
  activation_stalls: {offset: 0x74, access: read, meaning: Cycles in which it waited for tokens or lane registers.}
  load_beats: {offset: 0x78, access: read, meaning: Bus beats read.}
  store_beats: {offset: 0x7c, access: read, meaning: Bus beats written.}
