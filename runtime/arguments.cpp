#include "runtime/arguments.h"

#include <fmt/format.h>

#include <utility>

#include "core/support/error.h"

namespace systolix {
namespace {

std::optional<size_t> input_of(const InputKey& key, const std::vector<ProgramTensor>& inputs) {
  if (const auto* name = std::get_if<std::string>(&key)) {
    if (const std::optional<size_t> input = find_port(inputs, *name)) return input;
    fail("bad-input", "there is no input '{}'; the model has {}", *name, describe_ports(inputs));
  }
  if (const auto* index = std::get_if<int64_t>(&key)) {
    if (*index >= 0 && *index < std::ssize(inputs)) return *index;
    fail("bad-input", "there is no input {}; counted from 0, the model has {}", *index,
         describe_ports(inputs));
  }
  return std::nullopt;
}

// Every input with its key, by name wherever that finds it again.
std::string example(const std::vector<ProgramTensor>& inputs, KeyStyle style, bool by_name) {
  const bool is_dict = style == KeyStyle::kDict;
  std::vector<std::string> items;
  for (size_t i = 0; i < inputs.size(); ++i) {
    const std::string& name = port_name(inputs[i]);
    std::string key = std::to_string(i);
    if (by_name && find_port(inputs, name) == i && name.find('=') == std::string::npos) {
      key = is_dict ? fmt::format("\"{}\"", name) : name;
    }
    items.push_back(key + (is_dict ? ": ARRAY" : "=FILE"));
  }
  return is_dict ? fmt::format("{{{}}}", fmt::join(items, ", "))
                 : fmt::to_string(fmt::join(items, " and "));
}

}  // namespace

std::vector<size_t> assign_arguments(const std::vector<ProgramTensor>& inputs,
                                     const std::vector<Argument>& arguments, KeyStyle style) {
  check_input_count(inputs, arguments.size());
  const size_t none = arguments.size();
  std::vector<size_t> taken(inputs.size(), none);
  std::vector<size_t> keyless;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const std::optional<size_t> input = input_of(arguments[i].key, inputs);
    if (!input) {
      keyless.push_back(i);
    } else if (std::exchange(taken[*input], i) != none) {
      fail("bad-input", "input '{}' is given twice", port_name(inputs[*input]));
    }
  }

  std::vector<size_t> filled_in_order;
  const auto serves_both = [&](size_t input, size_t other) {
    const Argument& argument = arguments[taken[input]];
    return argument.could_serve(inputs[other]) && argument.could_serve(inputs[input]);
  };
  for (size_t input = 0; input < inputs.size(); ++input) {
    if (taken[input] != none) continue;
    taken[input] = keyless[filled_in_order.size()];
    for (const size_t earlier : filled_in_order) {
      if (!serves_both(earlier, input) || !serves_both(input, earlier)) continue;
      fail("bad-input",
           "{} and {} could each be input '{}' or '{}', and converters reorder inputs; say which "
           "is which by name, as in {}, or by index, as in {}",
           arguments[taken[earlier]].origin, arguments[taken[input]].origin,
           port_name(inputs[earlier]), port_name(inputs[input]), example(inputs, style, true),
           example(inputs, style, false));
    }
    filled_in_order.push_back(input);
  }
  return taken;
}

}  // namespace systolix
