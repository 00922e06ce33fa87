// Sessions, and the numpy arrays that feed them.
#include <nanobind/ndarray.h>
#include <nanobind/stl/variant.h>

#include "python/binding.h"
#include "python/pynq_device.h"
#include "runtime/arguments.h"

namespace systolix::python {
namespace {

std::string type_name_of(const nb::object& array) {
  return nb::cast<std::string>(array.attr("dtype").attr("name"));
}

Shape shape_of(const nb::object& array) { return nb::cast<Shape>(array.attr("shape")); }

// From an aligned array in the machine's byte order. It is borrowed and not copied, since a stack
// may be larger than memory.
Feed feed_of_array(const ProgramTensor& input, const std::string& origin, const nb::object& given) {
  using Array = nb::ndarray<nb::ro, nb::c_contig>;
  check_type(input, origin, type_name_of(given));
  const auto array = std::make_shared<const Array>(nb::cast<Array>(given));
  const Bytes bytes(array, {static_cast<const uint8_t*>(array->data()), array->nbytes()});
  return feed_of(input, origin, {input.type, shape_of(given), bytes});
}

std::vector<Feed> feeds_of(const std::vector<ProgramTensor>& inputs,
                           const std::vector<InputKey>& keys,
                           const std::vector<nb::object>& arrays) {
  std::vector<Argument> arguments;
  for (size_t i = 0; i < arrays.size(); ++i) {
    const auto could_serve = [&array = arrays[i]](const ProgramTensor& input) {
      return could_feed(input, type_name_of(array), shape_of(array));
    };
    arguments.push_back({keys.at(i), fmt::format("array {}", i), could_serve});
  }
  std::vector<Feed> feeds;
  for (const size_t i : assign_arguments(inputs, arguments, KeyStyle::kDict)) {
    feeds.push_back(feed_of_array(inputs[feeds.size()], arguments[i].origin, arrays[i]));
  }
  return feeds;
}

std::vector<Value> only_sample(const std::vector<Feed>& feeds) {
  if (const size_t samples = count_samples(feeds).value_or(1); samples != 1) {
    fail("bad-input", "this takes one sample, not {}", samples);
  }
  return sample_of(feeds, 0);
}

}  // namespace

void bind_sessions(nb::module_& module) {
  const nb::class_<Feed> feed(module, "Feed");
  module.def("feeds_of", feeds_of);
  module.def("only_sample", only_sample);
  nb::class_<Execution>(module, "Execution")
      .def_ro("outputs", &Execution::outputs)
      .def_ro("cycles", &Execution::cycles)
      .def("tensor", [](const Execution& execution, TensorId index) -> std::optional<Value> {
        const auto found = execution.tensors.find(index);
        if (found == execution.tensors.end() || !found->second.is_whole()) return std::nullopt;
        return Value{found->second.type, found->second.shape, Bytes(found->second.bytes)};
      });
  nb::class_<Session>(module, "Session")
      .def_prop_ro("inputs", &Session::inputs)
      .def_prop_ro("outputs", &Session::outputs)
      .def(
          "run",
          [](const Session& session, const std::vector<Feed>& feeds) {
            return session.run_batch(feeds, signal_check());
          },
          WithoutGil());
  module.def("reference_session", [](const Graph& graph, bool keeps_tensors) {
    return Session(graph, {keeps_tensors});
  });
  module.def(
      "program_session",
      [](const Program& program, const EngineChoice& engine, bool keeps_tensors) {
        return Session(program, engine.engine, {keeps_tensors, engine.rtl_options()});
      },
      WithoutGil());
  module.def("pynq_session", make_pynq_session);
}

}  // namespace systolix::python
