#include "verify/bands.h"

#include <algorithm>

#include "core/ir/subgraph.h"
#include "core/support/arithmetic.h"
#include "kernels/evaluate.h"
#include "verify/rows.h"

namespace systolix {
namespace {

// The bands that the largest result or input needs.
int64_t count_bands(const Graph& graph, int64_t band_bytes) {
  int64_t largest = 0;
  for (const Tensor& tensor : graph.tensors) {
    if (!tensor.is_constant()) largest = std::max(largest, tensor.byte_size());
  }
  return ceil_div(largest, band_bytes);
}

std::vector<Value> evaluate_whole(const Graph& graph, std::span<const Value> inputs,
                                  const BandObserver& observe) {
  return evaluate_graph(graph, inputs, [&](const Operator&, TensorId id, const Value& value) {
    observe({id, 0, value.bytes.as<uint8_t>()});
  });
}

// The bytes of a tensor that have been computed, less those that have been dropped.
class RollingBuffer {
 public:
  int64_t end() const { return begin_ + std::ssize(bytes_); }

  // Valid until the buffer changes.
  Bytes view(Interval part) const {
    return {nullptr, std::span(bytes_).subspan(part.begin - begin_, part.size())};
  }

  void reserve(int64_t size) { bytes_.reserve(size); }
  void append(const Bytes& bytes) { bytes_.insert(bytes_.end(), bytes.begin(), bytes.end()); }

  // Gives the memory back, or a deep chain would hold a whole band for each of its tensors.
  void drop_before(int64_t offset) {
    offset = std::min(offset, end());
    if (offset == begin_) return;
    bytes_ = std::vector(bytes_.begin() + (offset - begin_), bytes_.end());
    begin_ = offset;
  }

  Bytes take() { return Bytes(std::move(bytes_)); }

 private:
  int64_t begin_ = 0;
  std::vector<uint8_t> bytes_;
};

// Evaluates a graph in which every operator works by rows.
class Chain {
 public:
  Chain(const Graph& graph, std::span<const Value> inputs, const BandObserver& observe)
      : graph_(graph),
        observe_(observe),
        uses_(find_uses(graph)),
        given_(graph.tensors.size()),
        computed_(graph.tensors.size()),
        rows_done_(graph.operators.size()) {
    std::ranges::transform(graph.tensors, given_.begin(), &Tensor::constant);
    for (size_t i = 0; i < inputs.size(); ++i) given_[graph.inputs[i].tensor] = inputs[i].bytes;
    for (const Port& port : graph.outputs) {
      computed_[port.tensor].reserve(graph.tensors[port.tensor].byte_size());
    }
  }

  std::vector<Value> run(int64_t bands) && {
    // Operators that have waited for their operands need more sweeps than there are bands.
    for (int64_t sweep = 1, unfinished = 1; unfinished > 0; ++sweep) {
      unfinished = 0;
      for (int index = 0; index < std::ssize(graph_.operators); ++index) {
        const int64_t rows = count_rows(index);
        // None may run ahead of the sweeps, and none may make up for its wait all at once.
        const int64_t on_schedule = ceil_div(rows * sweep, bands);
        advance(index, std::min({on_schedule, rows_done_[index] + ceil_div(rows, bands), rows}));
        drop_used_rows(index);
        if (rows_done_[index] < rows) ++unfinished;
      }
    }
    std::vector<Value> outputs;
    for (const Port& port : graph_.outputs) {
      const Tensor& tensor = graph_.tensors[port.tensor];
      outputs.push_back({tensor.type, tensor.shape, computed_[port.tensor].take()});
    }
    return outputs;
  }

 private:
  const Shape& shape_of(int index) const { return graph_.output(graph_.operators[index]).shape; }
  int64_t count_rows(int index) const { return int64_t{shape_of(index)[0]} * shape_of(index)[1]; }

  bool has_operands_for(const Operator& op, int64_t row) const {
    for (size_t i = 0; i < op.inputs.size(); ++i) {
      const TensorId id = op.inputs[i];
      if (given_[id]) continue;
      if (computed_[id].end() < bytes_read(graph_, op, i, {row, row + 1}).end) return false;
    }
    return true;
  }

  // Computes the operator's rows below `limit`, as far as its operands allow.
  void advance(int index, int64_t limit) {
    const Operator& op = graph_.operators[index];
    int64_t& done = rows_done_[index];
    int64_t goal = done;
    while (goal < limit && has_operands_for(op, goal)) ++goal;
    for (const int64_t height = shape_of(index)[1]; done < goal;) {
      const int64_t end_of_image = (done / height + 1) * height;
      const Interval rows{done, std::min(goal, end_of_image)};
      compute(op, rows);
      done = rows.end;
    }
  }

  void compute(const Operator& op, Interval rows) {
    std::vector<Bytes> operands;
    for (size_t i = 0; i < op.inputs.size(); ++i) {
      const TensorId id = op.inputs[i];
      const Interval part = bytes_read(graph_, op, i, rows);
      operands.push_back(given_[id] ? given_[id]->slice(part.begin, part.size())
                                    : computed_[id].view(part));
    }
    const Bytes band = evaluate_rows(graph_, op, rows, operands);
    RollingBuffer& result = computed_[op.outputs[0]];
    observe_({op.outputs[0], result.end(), band.as<uint8_t>()});
    result.append(band);
  }

  // Of the tensors that this operator is the last to use in a sweep.
  void drop_used_rows(int index) {
    const Operator& op = graph_.operators[index];
    const auto drop = [&](TensorId id) {
      const TensorUse& use = uses_[id];
      const bool is_last = use.consumers.empty() || use.consumers.back() == index;
      if (is_last && !use.is_output && !given_[id]) computed_[id].drop_before(first_needed(id));
    };
    std::ranges::for_each(op.inputs, drop);
    drop(op.outputs[0]);
  }

  // The first byte of a tensor that some operator has yet to read.
  int64_t first_needed(TensorId id) const {
    int64_t first = graph_.tensors[id].byte_size();
    for (const int reader : uses_[id].consumers) {
      const Operator& op = graph_.operators[reader];
      const int64_t row = rows_done_[reader];
      if (row == count_rows(reader)) continue;
      for (size_t i = 0; i < op.inputs.size(); ++i) {
        if (op.inputs[i] != id) continue;
        first = std::min(first, bytes_read(graph_, op, i, {row, row + 1}).begin);
      }
    }
    return first;
  }

  const Graph& graph_;
  const BandObserver& observe_;
  std::vector<TensorUse> uses_;
  std::vector<std::optional<Bytes>> given_;  // the inputs and constants, by TensorId
  std::vector<RollingBuffer> computed_;      // the other tensors
  std::vector<int64_t> rows_done_;           // by operator
};

// Evaluates the operators that need no data, and makes constants of their results. Otherwise the
// shape arithmetic that converters leave between layers would break the chains.
Graph without_constant_operators(const Graph& graph, const BandObserver& observe) {
  Graph rest{graph.tensors, {}, graph.inputs, graph.outputs};
  const auto is_constant = [&](TensorId id) { return rest.tensors[id].is_constant(); };
  for (const Operator& op : graph.operators) {
    if (!reads_only_shape(op) && !std::ranges::all_of(op.inputs, is_constant)) {
      rest.operators.push_back(op);
      continue;
    }
    std::vector<Value> operands(op.inputs.size());
    std::ranges::transform(op.inputs, operands.begin(), [&](TensorId id) {
      return is_constant(id) ? rest.tensors[id].value() : Value();
    });
    const std::vector<Value> results = evaluate(graph, op, operands);
    for (size_t i = 0; i < results.size(); ++i) {
      observe({op.outputs[i], 0, results[i].bytes.as<uint8_t>()});
      rest.tensors[op.outputs[i]].constant = results[i].bytes;
    }
  }
  return rest;
}

// The operators' indices, in order: each chain as one part, and each other operator alone.
std::vector<std::vector<int>> split_into_parts(const Graph& graph) {
  std::vector<std::vector<int>> parts;
  bool is_in_chain = false;
  for (int index = 0; index < std::ssize(graph.operators); ++index) {
    const bool joins_chain = works_by_rows(graph, graph.operators[index]);
    if (!joins_chain || !is_in_chain) parts.emplace_back();
    parts.back().push_back(index);
    is_in_chain = joins_chain;
  }
  return parts;
}

std::vector<Value> evaluate_part(const Subgraph& part, std::span<const Value> inputs,
                                 const BandObserver& observe, int64_t band_bytes) {
  const BandObserver observe_original = [&](const Band& band) {
    observe({part.original_ids[band.tensor], band.offset, band.bytes});
  };
  const int64_t bands = count_bands(part.graph, band_bytes);
  return bands > 1 && works_by_rows(part.graph, part.graph.operators[0])
             ? Chain(part.graph, inputs, observe_original).run(bands)
             : evaluate_whole(part.graph, inputs, observe_original);
}

}  // namespace

std::vector<Value> evaluate_in_bands(const Graph& graph, std::span<const Value> inputs,
                                     const BandObserver& observe, int64_t band_bytes) {
  if (count_bands(graph, band_bytes) <= 1) return evaluate_whole(graph, inputs, observe);

  const Graph rest = without_constant_operators(graph, observe);
  const std::vector<TensorUse> uses = find_uses(rest);
  std::vector<Value> values(rest.tensors.size());
  for (size_t i = 0; i < inputs.size(); ++i) values[rest.inputs[i].tensor] = inputs[i];

  for (const std::vector<int>& operators : split_into_parts(rest)) {
    const Subgraph part = extract_subgraph(rest, uses, operators);
    std::vector<Value> operands;
    for (const Port& port : part.graph.inputs) {
      const TensorId id = part.original_ids[port.tensor];
      operands.push_back(values[id]);
      if (uses[id].consumers.back() <= operators.back() && !uses[id].is_output) values[id] = {};
    }
    const std::vector<Value> results = evaluate_part(part, operands, observe, band_bytes);
    for (size_t i = 0; i < results.size(); ++i) {
      values[part.original_ids[part.graph.outputs[i].tensor]] = results[i];
    }
  }

  std::vector<Value> outputs;
  for (const Port& port : rest.outputs) {
    const Tensor& tensor = rest.tensors[port.tensor];
    outputs.push_back(tensor.is_constant() ? tensor.value() : values[port.tensor]);
  }
  return outputs;
}

}  // namespace systolix
