// systolix._core, on which the Python package is built. Whatever can take long lets go of the GIL.
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <chrono>
#include <thread>

#include "api/systolix.h"
#include "cli/estimate/estimate.h"
#include "cli/load.h"
#include "cli/verify/arguments.h"
#include "cli/verify/reports.h"
#include "frontend/tflite/describe.h"
#include "python/pynq_device.h"
#include "runtime/arguments.h"

namespace systolix::python {
namespace {

namespace nb = nanobind;
using cli::Options;
using WithoutGil = nb::call_guard<nb::gil_scoped_release>;

// A model's names need not be UTF-8.
nb::str to_str(std::string_view text) {
  return nb::steal<nb::str>(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace"));
}

template <auto Member>
auto text_member = []<typename T>(std::string T::*) {
  return [](const T& object) { return to_str(object.*Member); };
}(Member);

void raise(const char* type, const Error& error) {
  const nb::object made =
      nb::module_::import_("systolix.errors").attr(type)(to_str(error.what()), error.code());
  PyErr_SetObject(made.type().ptr(), made.ptr());
}

void translate(const std::exception_ptr& exception, void* /*payload*/) {
  try {
    std::rethrow_exception(exception);
  } catch (const UserError& error) {
    raise("UserError", error);
  } catch (const RunError& error) {
    raise("RunError", error);
  } catch (const MissingToolError& error) {
    raise("MissingToolError", error);
  } catch (const Error& error) {
    raise("InternalError", error);
  }
}

// Lets Ctrl-C end a long run. Python shows a signal only to the thread that it interrupts.
ShareDone signal_check() {
  using Clock = std::chrono::steady_clock;
  return [last = Clock::now(), caller = std::this_thread::get_id()](double /*share*/) mutable {
    if (std::this_thread::get_id() != caller) return;
    if (Clock::now() - last < std::chrono::milliseconds(100)) return;
    last = Clock::now();
    const nb::gil_scoped_acquire gil;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
  };
}

std::string type_name_of(const nb::object& array) {
  return nb::cast<std::string>(array.attr("dtype").attr("name"));
}

// From a numpy array in the machine's byte order. A stack may be larger than memory, so each
// sample is copied only when it runs.
Feed feed_of_array(const ProgramTensor& input, const std::string& origin, const nb::object& given) {
  check_type(input, origin, type_name_of(given));
  const auto shape = nb::cast<Shape>(given.attr("shape"));
  const auto array = nb::cast<nb::ndarray<nb::ro, nb::c_contig>>(given);
  const std::optional<size_t> samples = samples_in_stack(shape, input);
  if (!samples) {
    return feed_of(input, origin,
                   {input.type, shape, Bytes::copy_of(array.data(), array.nbytes())});
  }
  const auto at = [array, input, bytes = array.nbytes() / *samples](size_t sample) {
    const auto* data = static_cast<const uint8_t*>(array.data());
    return Value{input.type, input.shape, Bytes::copy_of(data + sample * bytes, bytes)};
  };
  return {origin, samples, at};
}

std::vector<Feed> feeds_of(const std::vector<ProgramTensor>& inputs,
                           const std::vector<InputKey>& keys,
                           const std::vector<nb::object>& arrays) {
  std::vector<Argument> arguments;
  for (size_t i = 0; i < arrays.size(); ++i) {
    const auto could_serve = [&array = arrays[i]](const ProgramTensor& input) {
      return could_feed(input, type_name_of(array), nb::cast<Shape>(array.attr("shape")));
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
    fail("bad-input", "verify takes one sample, not {}", samples);
  }
  std::vector<Value> values;
  values.reserve(feeds.size());
  for (const Feed& feed : feeds) values.push_back(feed.at(0));
  return values;
}

// The report as JSON. A fault is an error, whose message is the report as text.
std::string verify(const Graph& graph, const std::optional<std::vector<Feed>>& feeds,
                   const Options& options) {
  VerifySettings settings = cli::settings_of(options);
  settings.progress = signal_check();
  const Program program = compile_and_reload(graph, cli::target_of(options));
  const std::vector<Value> inputs =
      feeds ? only_sample(*feeds) : random_inputs(program.inputs, options.seed);
  const cli::ModelReport report{"", program, verify_program(graph, program, inputs, settings),
                                options.stalls != 0, ""};
  if (const auto& fault = report.verification.fault) throw RunError(fault->code, to_text(report));
  return to_json(report);
}

void bind_data(nb::module_& module) {
  nb::class_<Options>(module, "Options")
      .def(nb::init<>())
      .def_prop_rw(
          "file", [](const Options& options) { return std::filesystem::path(options.file); },
          [](Options& options, const std::filesystem::path& file) { options.file = file; })
      .def_rw("shapes", &Options::shapes)
      .def_rw("cut_at", &Options::cut_at)
      .def_rw("rounding", &Options::rounding)
      .def_rw("target", &Options::target)
      .def_rw("overrides", &Options::overrides)
      .def_rw("engine", &Options::engine)
      .def_rw("seed", &Options::seed)
      .def_rw("rtl", &Options::rtl)
      .def_rw("stalls", &Options::stalls)
      .def_rw("check_cycles", &Options::check_cycles);
  nb::class_<Value>(module, "Value")
      .def_prop_ro("type", [](const Value& value) { return name_of(value.type); })
      .def_ro("shape", &Value::shape)
      .def("copy", [](const Value& value) {
        return nb::bytearray(value.bytes.data(), value.bytes.size());
      });
  nb::class_<Quantization>(module, "Quantization")
      .def_ro("scales", &Quantization::scales)
      .def_ro("zero_points", &Quantization::zero_points)
      .def_ro("axis", &Quantization::axis);
  nb::class_<ProgramTensor>(module, "Tensor")
      .def_prop_ro("name", [](const ProgramTensor& tensor) { return to_str(port_name(tensor)); })
      .def_prop_ro("type", [](const ProgramTensor& tensor) { return name_of(tensor.type); })
      .def_ro("shape", &ProgramTensor::shape)
      .def_ro("quantization", &ProgramTensor::quantization);
  nb::class_<Feed>(module, "Feed").def_ro("samples", &Feed::samples);
  module.def("feeds_of", feeds_of);
}

void bind_models(nb::module_& module) {
  nb::class_<Bytes>(module, "Content").def("__init__", [](Bytes* self, const nb::bytes& content) {
    new (self) Bytes(Bytes::copy_of(content.data(), content.size()));
  });
  nb::class_<Graph>(module, "Graph")
      .def_prop_ro("inputs", [](const Graph& graph) { return tensors_at(graph, graph.inputs); })
      .def_prop_ro("outputs", [](const Graph& graph) { return tensors_at(graph, graph.outputs); })
      .def("constant", [](const Graph& graph, size_t index) {
        const Tensor& tensor = graph.tensors.at(index);
        return tensor.is_constant() ? std::optional(tensor.value()) : std::nullopt;
      });
  module.def("read_model", [](const std::filesystem::path& file) {
    const Bytes bytes = cli::read_model(file);
    return nb::bytes(bytes.data(), bytes.size());
  });
  module.def("load_graph", cli::load_graph, WithoutGil());
  module.def(
      "import_model",
      [](const Bytes& content, const Options& options) {
        return import_model(content, cli::import_options_of(options));
      },
      WithoutGil());

  nb::class_<TensorDescription>(module, "TensorDescription")
      .def_prop_ro("name", text_member<&TensorDescription::name>)
      .def_ro("type", &TensorDescription::type)
      .def_ro("shape", &TensorDescription::shape)
      .def_ro("signature", &TensorDescription::signature)
      .def_ro("quantization", &TensorDescription::quantization);
  nb::class_<Port>(module, "Port")
      .def_ro("tensor", &Port::tensor)
      .def_prop_ro("signature_name", text_member<&Port::signature_name>);
  nb::class_<SubgraphDescription>(module, "SubgraphDescription")
      .def_ro("tensors", &SubgraphDescription::tensors, nb::rv_policy::copy)
      .def_ro("inputs", &SubgraphDescription::inputs, nb::rv_policy::copy)
      .def_ro("outputs", &SubgraphDescription::outputs, nb::rv_policy::copy)
      .def_prop_ro("signature_key", text_member<&SubgraphDescription::signature_key>);
  module.def(
      "describe",
      [](const Bytes& content, const Graph* imported) {
        ModelDescription description = describe_model(content);
        if (imported != nullptr) apply_inferred_shapes(description, *imported);
        return description.subgraphs;
      },
      nb::arg("content"), nb::arg("imported").none() = nb::none(), WithoutGil());
}

void bind_programs(nb::module_& module) {
  nb::class_<Program>(module, "Program")
      .def_prop_ro("target", [](const Program& program) { return to_str(program.target.name); })
      .def_ro("inputs", &Program::inputs)
      .def_ro("outputs", &Program::outputs);
  module.def(
      "compile",
      [](const Graph& graph, const Options& options) {
        return compile(graph, cli::target_of(options));
      },
      WithoutGil());
  module.def("load_program", cli::load_stored_program, WithoutGil());
  module.def("load_or_compile", cli::load_or_compile, WithoutGil());
  module.def("save_program", save_program, WithoutGil());
  module.def("serialize", [](const Program& program) {
    const std::vector<uint8_t> bytes = serialize_program(program);
    return nb::bytes(bytes.data(), bytes.size());
  });
  module.def("is_program",
             [](const Bytes& content) { return looks_like_program(content.as<uint8_t>()); });
  module.def(
      "deserialize",
      [](const Bytes& content) { return deserialize_program(content.as<uint8_t>()); },
      WithoutGil());
  module.def("check_options", [](const Options& options) {
    cli::target_of(options);
    engine_named(options.engine);
  });
  module.def(
      "retarget",
      [](Program program, const Options& options) {
        program.target = retarget(program.target, options.target, options.overrides);
        return program;
      },
      WithoutGil());
  module.def(
      "estimate", [](const Program& program) { return to_json(cli::EstimateReport(program)); },
      WithoutGil());
  module.def("verify", verify, nb::arg("graph"), nb::arg("feeds").none(), nb::arg("options"),
             WithoutGil());
}

void bind_sessions(nb::module_& module) {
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
      [](const Program& program, const Options& options, bool keeps_tensors) {
        return Session(program, engine_named(options.engine),
                       {keeps_tensors, cli::rtl_options_of(options)});
      },
      WithoutGil());
  module.def("pynq_session", make_pynq_session);
}

}  // namespace
}  // namespace systolix::python

NB_MODULE(_core, module) {
  using namespace systolix::python;
  // Each Session of a notebook is still alive when Python exits.
  nanobind::set_leak_warnings(false);
  nanobind::register_exception_translator(translate);
  module.attr("version") = SYSTOLIX_VERSION;
  bind_data(module);
  bind_models(module);
  bind_programs(module);
  bind_sessions(module);
}
