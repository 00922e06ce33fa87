// Adds up the results of a line, or keeps their maximum, for the lane registers.
//
//     cycle 0  saturate each lane's result to 32 bits
//     cycle 1  combine it with the lane's total so far
//     cycle 2  after a line's last step, saturate the totals and write them
//
// A sum that has left 32 bits takes no more results. That keeps saturating out of the adder's loop.
//
// If the registers are spread, the lanes' totals go through a tree instead. It halves their number
// in each cycle, and takes one more to saturate. Then only the line's own lane is written.
module sx_line_totals
  import sx_isa_pkg::*;
  import sx_pkg::*;
#(
    parameter int COLUMNS = 16
) (
    input  logic                                clk_i,
    input  logic                                rst_i,
    // Cycle 0.
    input  logic                                valid_i,
    // verilator lint_off UNUSEDSIGNAL
    input  register_step_t                      step_i,                  // only its total matters
    // verilator lint_on UNUSEDSIGNAL
    input  register_index_t                     index_i,
    input  scaled_t                             scaled_i     [COLUMNS],
    input  logic            [COLUMNS-1:0][31:0] held_i,                  // by that register
    // The write.
    output logic            [COLUMNS-1:0]       write_lanes_o,
    output register_index_t                     write_index_o,
    output logic            [COLUMNS-1:0][31:0] totals_o
);
  localparam int LEVELS = $clog2(COLUMNS);
  localparam int COMBINE = 1;
  localparam int TREE = COMBINE + 1;  // its first level
  localparam int SATURATE = TREE + LEVELS;

  if (TREE != TOTAL_LATENCY) begin : g_check_latency
    $error("TOTAL_LATENCY in sx_pkg is not this pipeline's");
  end

  typedef logic signed [31:0] word_t;
  typedef logic signed [$bits(scaled_t)+LEVELS-1:0] node_t;  // holds the sum of all lanes

  localparam word_t LEAST = 32'h8000_0000, GREATEST = 32'h7fff_ffff;

  function automatic word_t saturated(node_t value);
    if (value[$bits(node_t)-1:31] == '0 || value[$bits(node_t)-1:31] == '1) return word_t'(value);
    return value < 0 ? LEAST : GREATEST;
  endfunction

  function automatic node_t combined(logic of_maximum, node_t a, node_t b);
    if (of_maximum) return a > b ? a : b;
    return a + b;
  endfunction

  // What changes no total.
  function automatic word_t neutral(logic of_maximum);
    return of_maximum ? LEAST : '0;
  endfunction

  // Element n belongs to the step that is in its cycle n.
  typedef struct packed {
    logic is_maximum;
    register_index_t index;
    logic [LEVELS-1:0] lane;
  } tag_t;

  tag_t tags_q[COMBINE:SATURATE];
  logic [SATURATE:COMBINE] spreads_q;  // the step ends a total that goes through the tree
  logic valid_q, begins_q, ends_directly_q, is_maximum, is_spread, lanes_write_q;

  assign is_maximum = step_i.fields.total == TOTAL_MAXIMUM;
  assign is_spread  = step_i.fields.register_map == REGISTER_MAP_SPREAD;

  always_ff @(posedge clk_i) begin
    if (rst_i) begin
      valid_q <= 1'b0;
      ends_directly_q <= 1'b0;
      spreads_q <= '0;
      write_lanes_o <= '0;
    end else begin
      valid_q <= valid_i;
      ends_directly_q <= valid_i && step_i.ends_total && !is_spread;
      spreads_q <= {spreads_q[SATURATE-1:COMBINE], valid_i && step_i.ends_total && is_spread};
      write_lanes_o <= spreads_q[SATURATE] ? COLUMNS'(1) << tags_q[SATURATE].lane :
          {COLUMNS{ends_directly_q}};
    end
  end

  always_ff @(posedge clk_i) begin
    begins_q <= step_i.begins_total;
    tags_q[COMBINE] <= '{is_maximum: is_maximum, index: index_i, lane: step_i.lane[LEVELS-1:0]};
    for (int n = TREE; n <= SATURATE; n++) tags_q[n] <= tags_q[n-1];
    lanes_write_q <= ends_directly_q;
    write_index_o <= spreads_q[SATURATE] ? tags_q[SATURATE].index : tags_q[COMBINE].index;
  end

  // The lanes.
  logic [COLUMNS-1:0][31:0] terms_q, starts_q;
  logic [COLUMNS-1:0][$bits(scaled_t)-1:0] totals_q;

  function automatic scaled_t next_total(int lane);
    word_t so_far = begins_q ? starts_q[lane] : totals_q[lane][31:0];
    return scaled_t'(
        combined(tags_q[COMBINE].is_maximum, node_t'(so_far), node_t'(word_t'(terms_q[lane])))
    );
  endfunction

  always_ff @(posedge clk_i) begin
    if (valid_i) begin
      for (int c = 0; c < COLUMNS; c++) begin
        terms_q[c] <= c <= int'(step_i.last_lane) ?
            saturated(node_t'(scaled_i[c])) : neutral(is_maximum);
        starts_q[c] <= step_i.fields.continues_total && (!is_spread || int'(step_i.lane) == c) ?
            held_i[c] : neutral(is_maximum);
      end
    end
    if (valid_q) begin
      for (int c = 0; c < COLUMNS; c++) begin
        if (begins_q || totals_q[c][32] == totals_q[c][31]) totals_q[c] <= next_total(c);
      end
    end
  end

  // The tree.
  word_t tree_total_q;

  for (genvar level = 0; level < LEVELS; level++) begin : g_level
    localparam int CYCLE = TREE + level;

    for (genvar n = 0; n < COLUMNS >> (level + 1); n++) begin : g_node
      node_t left, right, node_q;

      if (level == 0) begin : g_of_lanes
        assign left  = node_t'(scaled_t'(totals_q[2*n]));
        assign right = node_t'(scaled_t'(totals_q[2*n+1]));
      end else begin : g_of_nodes
        assign left  = g_level[level-1].g_node[2*n].node_q;
        assign right = g_level[level-1].g_node[2*n+1].node_q;
      end

      always_ff @(posedge clk_i) begin
        if (spreads_q[CYCLE]) node_q <= combined(tags_q[CYCLE].is_maximum, left, right);
      end
    end
  end

  always_ff @(posedge clk_i) begin
    if (spreads_q[SATURATE]) tree_total_q <= saturated(g_level[LEVELS-1].g_node[0].node_q);
  end

  always_comb begin
    totals_o = {COLUMNS{tree_total_q}};
    if (lanes_write_q) begin
      for (int c = 0; c < COLUMNS; c++) totals_o[c] = saturated(node_t'(scaled_t'(totals_q[c])));
    end
  end

`ifndef SYNTHESIS
  // synthesis translate_off
  always @(posedge clk_i) begin
    if (!rst_i) begin
      totals_take_turns_at_the_write : assert (!(spreads_q[SATURATE] && ends_directly_q));
    end
  end
  // synthesis translate_on
`endif
endmodule
