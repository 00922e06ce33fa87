// The life of a run.
//
//     IDLE --start--> RUNNING --the engines and the bus are idle--> FINISHED --> IDLE, interrupt
//                        +--fault or abort--> STOPPING --the bus is idle--^
//
// The engines are held in reset between runs. A run that fails or is aborted first stops asking for
// bursts and lets those in flight end, so the bus stays usable.
module sx_run_control
  import sx_isa_pkg::*;
  import sx_pkg::*;
(
    input  logic     clk_i,
    input  logic     rst_i,
    input  command_t command_i,
    output status_t  status_o,
    output logic     starts_o,       // a run starts in the next cycle
    output logic     engines_rst_o,
    output logic     stop_o,         // no burst may be granted
    input  logic     bus_error_i,
    input  logic     outside_i,
    input  logic     illegal_i,
    input  logic     bus_idle_i,
    input  logic     engines_idle_i
);
  // Two bits of the state are outputs, so that each comes straight from a flip-flop.
  localparam int RESET_BIT = 2, STOP_BIT = 1;

  typedef enum logic [2:0] {
    IDLE     = 3'b110,
    RUNNING  = 3'b000,
    STOPPING = 3'b010,
    FINISHED = 3'b011
  } state_e;

  // The power-up value holds the engines in reset before the first clock edge.
  state_e state_d, state_q = IDLE;
  fault_e fault_d, fault_q, engine_fault, new_fault;
  logic done_d, done_q;

  assign engines_rst_o = state_q[RESET_BIT];
  assign stop_o = state_q[STOP_BIT];
  assign starts_o = engines_rst_o && command_i.starts;
  assign status_o = '{busy: !engines_rst_o, done: done_q, fault: fault_q};

  always_comb begin
    engine_fault = FAULT_NONE;
    if (bus_error_i) engine_fault = FAULT_BUS;
    else if (outside_i) engine_fault = FAULT_ADDRESS;
    else if (illegal_i) engine_fault = FAULT_INSTRUCTION;
  end

  assign new_fault = engine_fault == FAULT_NONE && command_i.aborts ? FAULT_ABORTED : engine_fault;

  always_comb begin
    state_d = state_q;
    fault_d = fault_q;
    done_d  = done_q;
    unique case (state_q)
      IDLE: begin
        if (command_i.starts || command_i.acknowledges) done_d = 1'b0;
        if (command_i.starts) begin
          state_d = RUNNING;
          fault_d = FAULT_NONE;
        end
      end
      RUNNING: begin
        fault_d = new_fault;
        if (bus_idle_i && engines_idle_i) state_d = FINISHED;
        else if (new_fault != FAULT_NONE) state_d = STOPPING;
      end
      STOPPING: begin
        if (bus_idle_i) state_d = FINISHED;
      end
      FINISHED: begin
        state_d = IDLE;
        done_d  = 1'b1;
      end
      default: state_d = IDLE;
    endcase
  end

  // Not always_ff, which VCS refuses for a variable that has an initial value.
  always @(posedge clk_i) begin
    if (rst_i) begin
      state_q <= IDLE;
      fault_q <= FAULT_NONE;
      done_q  <= 1'b0;
    end else begin
      state_q <= state_d;
      fault_q <= fault_d;
      done_q  <= done_d;
    end
  end

`ifndef SYNTHESIS
  // synthesis translate_off
  always @(posedge clk_i) begin
    if (!rst_i) begin
      interrupt_comes_between_runs : assert (!(status_o.done && status_o.busy));
      if ($past(!rst_i && status_o.busy && fault_q != FAULT_NONE)) begin
        first_fault_is_kept : assert ($stable(fault_q));
      end
    end
  end
  // synthesis translate_on
`endif
endmodule
