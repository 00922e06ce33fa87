#include "frontend/tflite/boundary.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <optional>

#include "core/support/error.h"
#include "core/support/text.h"

namespace systolix {
namespace {

std::string tensor_name(const tflite::SubGraph& source, TensorId id) {
  return to_text(source.tensors()->Get(id)->name());
}

std::string port_name(const tflite::SubGraph& source, const Port& port) {
  return port.signature_name.empty() ? tensor_name(source, port.tensor) : port.signature_name;
}

std::optional<int32_t> index_below(int64_t count, std::string_view text) {
  const std::optional<int32_t> index = parse_integer(text);
  return index && *index >= 0 && *index < count ? index : std::nullopt;
}

std::optional<TensorId> find_tensor(const tflite::SubGraph& source, const std::string& name) {
  const int count = length_of(source.tensors());
  for (TensorId id = 0; id < count; ++id) {
    if (tensor_name(source, id) == name) return id;
  }
  return index_below(count, name);
}

// A name comes before an index, since it may be a number. "#1" is the index even then.
size_t find_input(const tflite::SubGraph& source, const std::vector<Port>& inputs,
                  const std::string& name) {
  std::vector<std::string> names;
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (inputs[i].signature_name == name || tensor_name(source, inputs[i].tensor) == name) return i;
    names.push_back(port_name(source, inputs[i]));
  }
  const std::string digits = name.substr(name.starts_with('#') ? 1 : 0);
  if (const std::optional<int32_t> index = index_below(std::ssize(inputs), digits)) return *index;
  fail("unknown-tensor",
       "ImportOptions::shapes names '{}', but counted from 0, the model's inputs are '{}'", name,
       fmt::join(names, "', '"));
}

// With -1 for an open axis.
Shape stored_shape(const tflite::SubGraph& source, const Port& input) {
  const tflite::Tensor& tensor = *source.tensors()->Get(input.tensor);
  return to_vector(length_of(tensor.shape_signature()) > 0 ? tensor.shape_signature()
                                                           : tensor.shape());
}

// A shape that is given without a name, or the lack of one, and the input that it falls to.
struct Unnamed {
  std::string input;
  Shape stored;
  std::optional<Shape> given;
};

// How many of the axes that the model fixes a given shape would change.
int changed_axes(const Shape& stored, const std::optional<Shape>& given) {
  int changed = 0;
  for (size_t axis = 0; given && axis < std::min(stored.size(), given->size()); ++axis) {
    if (stored[axis] != -1 && stored[axis] != (*given)[axis]) ++changed;
  }
  return changed;
}

// Converters reorder inputs, so the order of two shapes counts only if the fixed axes bear it out.
void refuse_if_could_trade(const Unnamed& a, const Unnamed& b) {
  if (a.given == b.given || a.stored.size() != b.stored.size()) return;
  if (changed_axes(a.stored, a.given) + changed_axes(b.stored, b.given) <
      changed_axes(a.stored, b.given) + changed_axes(b.stored, a.given)) {
    return;
  }
  fail("bad-shape",
       "the shape {} could be that of input '{}' or '{}', and converters reorder inputs; give "
       "each shape in ImportOptions::shapes its input's name or index",
       to_string(a.given.value()), a.input, b.input);
}

Shape input_shape(const tflite::SubGraph& source, const Port& input,
                  const std::optional<Shape>& wanted) {
  Shape shape = stored_shape(source, input);
  const std::string name = port_name(source, input);
  if (wanted) {
    if (wanted->size() != shape.size() ||
        std::ranges::any_of(*wanted, [](int32_t extent) { return extent < 1; })) {
      fail("bad-shape",
           "ImportOptions::shapes gives {} for input '{}', which is {} and needs {} positive "
           "extents",
           to_string(*wanted), name, to_string(shape), shape.size());
    }
    return *wanted;
  }
  if (!shape.empty() && shape[0] == -1) shape[0] = 1;
  if (std::ranges::find(shape, -1) == shape.end()) return shape;

  std::vector<std::string> pattern;
  for (const int32_t extent : shape)
    pattern.push_back(extent == -1 ? fmt::format("D{}", pattern.size()) : std::to_string(extent));
  fail("open-shape", "input '{}' has open axes; give their sizes with ImportOptions::shapes {}{}",
       name, length_of(source.inputs()) > 1 ? name + "=" : "", fmt::join(pattern, ","));
}

// The tensor's name if that can be pasted into a shell and finds it again, and otherwise its index.
std::string cut_name(const tflite::SubGraph& source, TensorId id) {
  const std::string name = tensor_name(source, id);
  const bool plain =
      !name.empty() && name[0] != '-' && std::ranges::all_of(name, [](unsigned char c) {
        return std::isalnum(c) != 0 ||
               std::string_view("_./:-").find(static_cast<char>(c)) != std::string_view::npos;
      });
  return plain && find_tensor(source, name) == id ? name : std::to_string(id);
}

}  // namespace

std::vector<Shape> input_shapes(const tflite::SubGraph& source, const std::vector<Port>& inputs,
                                std::span<const ShapeOverride> overrides) {
  std::vector<std::optional<Shape>> wanted(inputs.size());
  for (const auto& [name, shape] : overrides) {
    if (!name.empty()) wanted[find_input(source, inputs, name)] = shape;
  }
  std::vector<Unnamed> unnamed;
  auto next = overrides.begin();
  const auto find_unnamed = [&] {
    next = std::ranges::find(next, overrides.end(), "", &ShapeOverride::input);
    return next != overrides.end();
  };
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (wanted[i]) continue;
    if (find_unnamed()) wanted[i] = (next++)->shape;
    unnamed.push_back({port_name(source, inputs[i]), stored_shape(source, inputs[i]), wanted[i]});
  }
  if (find_unnamed()) {
    fail("bad-shape", "ImportOptions::shapes gives more shapes than the model has inputs ({})",
         inputs.size());
  }
  for (size_t a = 0; a < unnamed.size() && unnamed[a].given; ++a) {
    for (size_t b = a + 1; b < unnamed.size(); ++b) refuse_if_could_trade(unnamed[a], unnamed[b]);
  }

  std::vector<Shape> shapes(inputs.size());
  for (size_t i = 0; i < inputs.size(); ++i) shapes[i] = input_shape(source, inputs[i], wanted[i]);
  return shapes;
}

std::vector<Port> cut_outputs(const tflite::SubGraph& source, const std::vector<Port>& outputs,
                              std::span<const std::string> names) {
  std::vector<Port> ports;
  for (const std::string& name : names) {
    const auto output = std::ranges::find(outputs, name, &Port::signature_name);
    if (output != outputs.end()) {
      ports.push_back(*output);
    } else if (const std::optional<TensorId> id = find_tensor(source, name)) {
      ports.push_back({*id, {}});
    } else {
      fail("unknown-tensor",
           "ImportOptions::cut_at names '{}', which is no tensor of the model; inspect the model "
           "to list them",
           name);
    }
  }
  return ports;
}

std::vector<bool> needed_operators(const tflite::SubGraph& source,
                                   const std::vector<Port>& outputs) {
  std::vector<bool> wanted(length_of(source.tensors()));
  for (const Port& port : outputs) wanted[port.tensor] = true;
  std::vector<bool> needed(length_of(source.operators()));
  for (size_t index = needed.size(); index-- > 0;) {
    const tflite::Operator& op = *source.operators()->Get(index);
    needed[index] =
        std::ranges::any_of(to_vector(op.outputs()), [&](TensorId id) { return wanted[id]; });
    for (const TensorId id : to_vector(op.inputs())) {
      if (needed[index] && id >= 0) wanted[id] = true;
    }
  }
  return needed;
}

std::string suggest_cut(const tflite::SubGraph& source, const Graph& partial,
                        std::span<const Obstacle> obstacles) {
  constexpr size_t kMaxNames = 32;
  std::vector<bool> blocked(length_of(source.operators()));
  for (const Obstacle& obstacle : obstacles) blocked[obstacle.operator_index] = true;

  // Usable tensors are computed from the inputs without passing an obstacle.
  enum class State : uint8_t { kGiven, kUsable, kBlocked, kChosen };
  std::vector<State> states(partial.tensors.size(), State::kGiven);
  std::vector<std::string> names;
  const auto choose = [&](TensorId id) {
    if (states[id] != State::kUsable || names.size() > kMaxNames) return;
    states[id] = State::kChosen;
    names.push_back(cut_name(source, id));
  };
  for (size_t index = 0; index < blocked.size(); ++index) {
    const tflite::Operator& op = *source.operators()->Get(index);
    std::vector<TensorId> inputs = to_vector(op.inputs());
    std::erase(inputs, -1);
    if (std::ranges::any_of(inputs, [&](TensorId id) { return states[id] == State::kBlocked; }))
      blocked[index] = true;
    if (blocked[index]) std::ranges::for_each(inputs, choose);
    for (const TensorId id : to_vector(op.outputs()))
      states[id] = blocked[index] ? State::kBlocked : State::kUsable;
  }
  for (const Port& port : partial.outputs) choose(port.tensor);

  const bool worthwhile =
      names.size() <= kMaxNames && std::ranges::any_of(partial.operators, [&](const Operator& op) {
        return !blocked[op.origin] && family_of(op.kind) == OpFamily::kProduct;
      });
  return worthwhile ? fmt::format("{}", fmt::join(names, ",")) : "";
}

}  // namespace systolix
