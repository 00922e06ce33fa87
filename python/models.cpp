// Tensors, models and programs.
#include <nanobind/ndarray.h>

#include "frontend/tflite/describe.h"
#include "python/binding.h"

namespace systolix::python {
namespace {

namespace fs = std::filesystem;

template <auto Member>
auto text_member = []<typename T>(std::string T::*) {
  return [](const T& object) { return to_str(object.*Member); };
}(Member);

void bind_tensors(nb::module_& module) {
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
}

void bind_graphs(nb::module_& module) {
  using Buffer = nb::ndarray<const uint8_t, nb::ndim<1>, nb::c_contig>;
  nb::class_<Bytes>(module, "Content").def("__init__", [](Bytes* self, const Buffer& buffer) {
    new (self) Bytes(Bytes::copy_of(buffer.data(), buffer.size()));
  });
  nb::class_<Graph>(module, "Graph")
      .def_prop_ro("inputs", [](const Graph& graph) { return tensors_at(graph, graph.inputs); })
      .def_prop_ro("outputs", [](const Graph& graph) { return tensors_at(graph, graph.outputs); })
      .def("constant", [](const Graph& graph, size_t index) {
        const Tensor& tensor = graph.tensors.at(index);
        return tensor.is_constant() ? std::optional(tensor.value()) : std::nullopt;
      });
  module.def("read_model", read_model, WithoutGil());
  module.def(
      "load_graph",
      [](const fs::path& file, const ImportOptions& options) {
        return load_graph(file, options, warn);
      },
      WithoutGil());
  module.def("import_model", nb::overload_cast<const Bytes&, const ImportOptions&>(import_model),
             WithoutGil());
}

void bind_descriptions(nb::module_& module) {
  nb::class_<TensorDescription>(module, "TensorDescription")
      .def_prop_ro("name", text_member<&TensorDescription::name>)
      .def_ro("type", &TensorDescription::type)
      .def_ro("shape", &TensorDescription::shape)
      .def_ro("signature", &TensorDescription::signature)
      .def_ro("quantization", &TensorDescription::quantization);
  nb::class_<Port>(module, "Port")
      .def_ro("tensor", &Port::tensor)
      .def_prop_ro("signature_name", text_member<&Port::signature_name>);
  nb::class_<OperatorDescription>(module, "OperatorDescription")
      .def_prop_ro("name", text_member<&OperatorDescription::name>)
      .def_ro("inputs", &OperatorDescription::inputs)
      .def_ro("outputs", &OperatorDescription::outputs);
  nb::class_<SubgraphDescription>(module, "SubgraphDescription")
      .def_ro("tensors", &SubgraphDescription::tensors, nb::rv_policy::copy)
      .def_ro("operators", &SubgraphDescription::operators, nb::rv_policy::copy)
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
      [](const Graph& graph, const TargetChoice& target, const fs::path& dump,
         const fs::path& model) {
        return compile_to_files(graph, target.load(), {{}, dump, {model, target.file()}}).program;
      },
      nb::arg("graph"), nb::arg("target"), nb::arg("dump") = "", nb::arg("model") = "",
      WithoutGil());
  module.def(
      "load_or_compile",
      [](const fs::path& file, const TargetChoice& target) {
        return load_or_compile(file, target, {}, warn);
      },
      WithoutGil());
  module.def("retarget", nb::overload_cast<Program, const TargetChoice&>(retarget), WithoutGil());
  module.def("load_program", load_program, WithoutGil());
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
}

}  // namespace

void bind_models(nb::module_& module) {
  bind_tensors(module);
  bind_graphs(module);
  bind_descriptions(module);
  bind_programs(module);
}

}  // namespace systolix::python
