#include "core/ir/graph_text.h"

#include <type_traits>

#include "core/ir/options_codec.h"

namespace systolix {
namespace {

using Names = std::vector<std::string_view>;

Names type_names() {
  Names names;
  for (int type = 0; type <= static_cast<int>(DataType::kBool); ++type) {
    names.push_back(name_of(static_cast<DataType>(type)));
  }
  return names;
}

// The keys of each alternative of Options. A new alternative does not compile until it is here.
template <typename Alternative>
void option_keys(auto& line, Alternative& options) {
  using T = std::remove_const_t<Alternative>;
  if constexpr (std::is_same_v<T, Window>) {
    window_keys(line, options);
  } else if constexpr (std::is_same_v<T, FullyConnectedOptions>) {
    named(line, "rounding", options.rounding, Names{"double", "litert"});
  } else if constexpr (std::is_same_v<T, MatMulOptions>) {
    line("transpose_left", options.transpose_left);
    line("transpose_right", options.transpose_right);
  } else if constexpr (std::is_same_v<T, LeakyReluOptions>) {
    line("alpha", options.alpha);
  } else if constexpr (std::is_same_v<T, GeluOptions>) {
    line("approximate", options.approximate);
  } else if constexpr (std::is_same_v<T, SoftmaxOptions>) {
    line("beta", options.beta);
  } else if constexpr (std::is_same_v<T, ResponseNormOptions>) {
    line("radius", options.radius);
    line("bias", options.bias);
    line("alpha", options.alpha);
    line("beta", options.beta);
  } else if constexpr (std::is_same_v<T, ResizeOptions>) {
    line("align_corners", options.align_corners);
    line("half_pixel_centers", options.half_pixel_centers);
  } else if constexpr (std::is_same_v<T, Axis>) {
    line("axis", options.axis);
  } else if constexpr (std::is_same_v<T, Axes>) {
    line("axes", options.axes);
  } else if constexpr (std::is_same_v<T, SliceOptions>) {
    line("begin", options.begin);
    line("step", options.step);
    line("count", options.count);
  } else if constexpr (std::is_same_v<T, PadOptions>) {
    line("before", options.before);
    line("repeat_edge", options.repeat_edge);
  } else if constexpr (std::is_same_v<T, BlockOptions>) {
    line("block", options.block);
    line("before", options.before);
  } else if constexpr (std::is_same_v<T, GatherOptions>) {
    line("axis", options.axis);
    unless_usual(line, "batch_dims", options.batch_dims);
  } else if constexpr (std::is_same_v<T, LookupTable>) {
    number_list(line, "table", options);
  } else {
    static_assert(std::is_same_v<T, std::monostate> || std::is_same_v<T, CopyList>);
  }
}

void operator_keys(auto& line, auto& op) {
  number_list(line, "inputs", op.inputs);
  number_list(line, "outputs", op.outputs);
  std::visit([&](auto& options) { option_keys(line, options); }, op.options);
  named(line, "activation", op.activation, Names{"none", "relu", "relu6", "relu_n1_to_1"});
  unless_usual(line, "origin", op.origin);
}

void copy_keys(auto& line, auto& copy) {
  unless_usual(line, "input", copy.input);
  unless_usual(line, "output", copy.output);
  unless_usual(line, "fill", copy.fill);
  unless_usual(line, "from", copy.source_offset);
  unless_usual(line, "to", copy.destination_offset);
  member_list(line, "counts", copy.loops, &BlockCopy::Loop::count);
  member_list(line, "from_strides", copy.loops, &BlockCopy::Loop::source_stride);
  member_list(line, "to_strides", copy.loops, &BlockCopy::Loop::destination_stride);
}

void tensor_keys(auto& line, auto& tensor) {
  line("name", tensor.name);
  named(line, "type", tensor.type, type_names());
  line("shape", tensor.shape);
  line("scales", tensor.quantization.scales);
  number_list(line, "zero_points", tensor.quantization.zero_points);
  unless_usual(line, "axis", tensor.quantization.axis);
}

void port_keys(auto& line, auto& port) {
  line("tensor", port.tensor);
  line("signature_name", port.signature_name);
}

// Calls `values` with an empty vector of the type's elements.
void with_vector_of(DataType type, const auto& values) {
  switch (type) {
    case DataType::kInt8:
      return values(std::vector<int8_t>());
    case DataType::kUint8:
    case DataType::kBool:
      return values(std::vector<uint8_t>());
    case DataType::kInt16:
      return values(std::vector<int16_t>());
    case DataType::kInt32:
      return values(std::vector<int32_t>());
    case DataType::kInt64:
      return values(std::vector<int64_t>());
    case DataType::kFloat32:
      return values(std::vector<float>());
  }
}

template <typename T>
void value_keys(auto& line, std::vector<T>& values) {
  if constexpr (std::is_integral_v<T>) {
    number_list(line, "values", values);
  } else {
    line("values", values);
  }
}

void write_constant(LineWriter& line, const Tensor& tensor) {
  line("constant", tensor.is_constant());
  if (!tensor.constant || tensor.elements() > kMostValuesInText) return;
  with_vector_of(tensor.type, [&]<typename T>(std::vector<T> values) {
    values.assign(tensor.constant->as<T>().begin(), tensor.constant->as<T>().end());
    value_keys(line, values);
  });
}

void read_tensor(LineReader& line, Graph& graph) {
  uint32_t id = 0;
  bool is_constant = false;
  line("id", id);
  line("constant", is_constant);
  graph.tensors.resize(std::max<size_t>(graph.tensors.size(), id + 1));
  Tensor& tensor = graph.tensors[id];
  tensor_keys(line, tensor);
  if (!is_constant) return;
  with_vector_of(tensor.type, [&](auto values) {
    value_keys(line, values);
    if (values.empty()) values.resize(tensor.elements());
    tensor.constant = Bytes(std::move(values));
  });
}

void read_copy(LineReader& line, Graph& graph) {
  if (graph.operators.empty() || graph.operators.back().kind != OpKind::kCopy) {
    fail("bad-assembly", "a copy must follow a COPY");
  }
  copy_keys(line, std::get<CopyList>(graph.operators.back().options).emplace_back());
}

void read_operator(LineReader& line, Graph& graph) {
  const std::optional<OpKind> kind = op_kind_named(line.keyword());
  if (!kind) fail("bad-assembly", "'{}' is no operator", line.keyword());
  operator_keys(line,
                graph.operators.emplace_back(Operator{*kind, {}, {}, decode_options(*kind, {})}));
}

}  // namespace

std::string to_text(const Graph& graph) {
  const std::vector<TensorUse> uses = find_uses(graph);
  std::vector<bool> is_input(graph.tensors.size());
  for (const Port& port : graph.inputs) is_input[port.tensor] = true;

  std::string text;
  for (size_t id = 0; id < graph.tensors.size(); ++id) {
    const TensorUse& use = uses[id];
    if (!use.producer && use.consumers.empty() && !use.is_output && !is_input[id]) continue;
    write_line(text, "tensor", [&](LineWriter& line) {
      line("id", id);
      tensor_keys(line, graph.tensors[id]);
      write_constant(line, graph.tensors[id]);
    });
  }
  const auto write_ports = [&](std::string_view keyword, const std::vector<Port>& ports) {
    for (const Port& port : ports) {
      write_line(text, keyword, [&](LineWriter& line) { port_keys(line, port); });
    }
  };
  write_ports("input", graph.inputs);
  for (const Operator& op : graph.operators) {
    write_line(text, name_of(op.kind), [&](LineWriter& line) { operator_keys(line, op); });
    if (op.kind != OpKind::kCopy) continue;
    for (const BlockCopy& copy : op.get<CopyList>()) {
      write_line(text, "  copy", [&](LineWriter& line) { copy_keys(line, copy); });
    }
  }
  write_ports("output", graph.outputs);
  return text;
}

Graph parse_graph(std::string_view text) {
  Graph graph;
  read_lines(text, "graph", [&](LineReader& line) {
    if (line.keyword() == "tensor") return read_tensor(line, graph);
    if (line.keyword() == "input") return port_keys(line, graph.inputs.emplace_back());
    if (line.keyword() == "output") return port_keys(line, graph.outputs.emplace_back());
    if (line.keyword() == "copy") return read_copy(line, graph);
    read_operator(line, graph);
  });
  return graph;
}

}  // namespace systolix
