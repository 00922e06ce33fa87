#include "core/isa/text.h"
#include "scheduler/text/finish_keys.h"
#include "scheduler/text/text.h"

namespace systolix {
namespace {

void nest_keys(LineWriter& line, const Nest& nest) {
  line("groups", nest.groups);
  line("y", nest.count_y);
  line("x", nest.count_x);
  line("lanes", nest.lanes);
  unless_usual(line, nest.tail_on_x ? "last_x_lanes" : "last_group_lanes", nest.tail_lanes,
               nest.lanes);
  line("init", nest.init);
}

void result_keys(LineWriter& line, const Nest& nest) {
  unless_usual(line, "scale", nest.scale, isa::Scale::kUnit);
  finish_keys(line, nest.finish);
  if (nest.has_total()) return;
  line("destination", nest.destination);
  if (nest.count_y > 1) line("y_stride", nest.y_stride);
  if (nest.count_x > 1) line("x_stride", nest.x_stride);
}

void sweep_keys(LineWriter& line, const Sweep& sweep) {
  line.word(name_of(sweep.op));
  line("source", sweep.source);
  unless_usual(line, "group_stride", sweep.group_stride);
  line("unsigned", sweep.is_unsigned);
  unless_usual(line, "zero", sweep.zero);
  unless_usual(line, "scalar", sweep.scalar, 1);
  if (sweep.has_window) line("pad", sweep.pad);
  unless_usual(line, "fold", sweep.weights.fold, 1);
  if (const std::optional<Ramp>& biases = sweep.weights.biases) {
    number_pair(line, "biases", biases->first, biases->step);
  }
}

void own_weight_keys(LineWriter& line, const OwnWeights& weights) {
  line("address", weights.address);
  line("rows", weights.rows);
  line("row_stride", weights.row_stride);
  line("unsigned", weights.is_unsigned);
  unless_usual(line, "input_zero", weights.input_zero);
}

void register_keys(LineWriter& line, const Nest& nest, const RegisterUse& use) {
  line.word(name_of(use.map));
  if (use.addend != isa::Addend::kNone) line(name_of(use.addend), use.addend_register.first);
  if (nest.sweeps.front().op == isa::ComputeOp::kGather) line("origin", use.origin.first);
  if (use.multiplier) line("multiplier", use.multiplier->first);
  if (use.shift) line("shift", use.shift->first);
  if (use.total != isa::Total::kNone) line(name_of(use.total), use.total_register.first);
  line("continues", use.continues_total);
}

void axis_keys(LineWriter& line, const SweepAxis& axis, bool has_window) {
  line("stride", axis.stride);
  unless_usual(line, "taps", axis.taps, 1);
  if (axis.taps > 1) line("tap_stride", axis.tap_stride);
  unless_usual(line, "lead", axis.lead);
  unless_usual(line, "skip", axis.skip);
  number_pair(line, "fraction", axis.fraction, axis.fraction_step);
  if (!has_window) return;
  number_list(line, "window", std::array{axis.window.begin, axis.window.end});
  number_pair(line, "window_steps", axis.window_step, axis.window_tap_step);
}

class Writer final : public OperationSink {
 public:
  explicit Writer(std::string& text) : text_(text) {}

  void begin_chunk(int64_t layer, const Placed& outputs) override {
    const Box& box = outputs.box;
    write_line(text_, "  chunk", [&](LineWriter& line) {
      line("layer", layer);
      number_list(line, "first", Extent{box[kY].begin, box[kX].begin, box[kC].begin});
      number_list(line, "extent", counts_of(box));
    });
  }

  void transfer(const isa::Transfer& transfer) override {
    text_ += fmt::format("    {}\n", isa::to_text(transfer));
  }

  void set_table(const Layer& /*layer*/) override { text_ += "    set_table\n"; }

  void compute(const Nest& nest, const Layer& /*layer*/) override {
    write_line(text_, "    nest", [&](LineWriter& line) { nest_keys(line, nest); });
    for (const Sweep& sweep : nest.sweeps) {
      write_line(text_, "      sweep", [&](LineWriter& line) { sweep_keys(line, sweep); });
      write_axis("        y", sweep.y, sweep.has_window);
      write_axis("        x", sweep.x, sweep.has_window);
      if (const std::optional<OwnWeights>& weights = sweep.own_weights) {
        write_line(text_, "        weights",
                   [&](LineWriter& line) { own_weight_keys(line, *weights); });
      }
    }
    if (const std::optional<RegisterUse>& use = nest.registers) {
      write_line(text_, "      registers",
                 [&](LineWriter& line) { register_keys(line, nest, *use); });
    }
    if (!nest.finishes) return;
    write_line(text_, "      finish", [&](LineWriter& line) { result_keys(line, nest); });
  }

  void end_chunk(const Layer& /*layer*/, const Placed& /*outputs*/) override {}

  void move_rows(const Nest& nest, const Layer& writer) override {
    write_line(text_, "  move_rows",
               [&](LineWriter& line) { line("buffer", writer.output.buffer); });
    compute(nest, writer);
  }

 private:
  void write_axis(std::string_view keyword, const SweepAxis& axis, bool has_window) {
    write_line(text_, keyword, [&](LineWriter& line) { axis_keys(line, axis, has_window); });
  }

  std::string& text_;
};

}  // namespace

std::string to_text(const Operations& operations) {
  std::string text;
  Writer writer(text);
  for (const SegmentPlan& segment : operations.schedule.segments) {
    text += "segment\n";
    operations.emit(segment, writer);
  }
  return text;
}

}  // namespace systolix
