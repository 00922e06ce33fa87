#include "frontend/tflite/model_file.h"

#include <algorithm>
#include <cctype>
#include <map>
#include <utility>

#include "core/ir/limits.h"
#include "core/ir/shapes.h"
#include "core/support/text.h"

namespace systolix {
namespace {

void verify_structure(const Bytes& bytes) {
  if (bytes.size() < 8 || !tflite::ModelBufferHasIdentifier(bytes.data())) {
    fail("not-tflite", "this is no TFLite model: {}",
         bytes.size() == 0 ? "the file is empty" : "the mark TFL3 is missing from its start");
  }
  constexpr int kMaxDepth = 16;
  constexpr int kMaxTables = 4 * (kMaxTensors + kMaxOperators);
  flatbuffers::Verifier verifier(bytes.data(),
                                 std::min<size_t>(bytes.size(), FLATBUFFERS_MAX_BUFFER_SIZE - 1),
                                 kMaxDepth, kMaxTables);
  require(tflite::VerifyModelBuffer(verifier), "the model is truncated or damaged");
}

// Checks every index and every limit on the file as a whole, before anything is copied out of it.
class ContentChecker {
 public:
  ContentChecker(const tflite::Model& model, size_t file_size)
      : model_(model), file_size_(file_size), allowance_(4 * file_size + (size_t{4} << 20)) {}

  void check() {
    require(model_.version() == 3, "the model has format version {}, not 3", model_.version());
    require(length_of(model_.subgraphs()) > 0, "the model has no graph");
    for (const tflite::Buffer* buffer : tables_of(model_.buffers())) {
      require(buffer->offset() <= 1 || (buffer->offset() <= file_size_ &&
                                        buffer->size() <= file_size_ - buffer->offset()),
              "the model is truncated: some of its data lies past the end of the file");
    }
    for (const tflite::SubGraph* subgraph : *model_.subgraphs()) check_subgraph(*subgraph);
    for (const tflite::SignatureDef* signature : tables_of(model_.signature_defs())) {
      charge(signature->key());
      for (const auto* ports : {signature->inputs(), signature->outputs()}) {
        for (const tflite::TensorMap* port : tables_of(ports)) charge(port->name());
      }
    }
  }

 private:
  static void check_index(int64_t index, int64_t count, std::string_view what) {
    require(index >= 0 && index < count, "the model is damaged: it names {} {} of {}", what, index,
            count);
  }

  static void count_up(int64_t& total, int more, int limit, std::string_view what) {
    total += more;
    if (total > limit) fail("limit-exceeded", "the model has more than {} {}", limit, what);
  }

  // Tables can share a list or a name, and so describe far more than the file's size suggests.
  template <typename T>
  void charge(const flatbuffers::Vector<T>* vector) {
    const size_t bytes = length_of(vector) * sizeof(T);
    if (bytes > allowance_)
      fail("limit-exceeded", "the model's lists and names are many times larger than its file");
    allowance_ -= bytes;
  }

  void check_subgraph(const tflite::SubGraph& subgraph) {
    count_up(tensors_, std::max(length_of(subgraph.tensors()), 1), kMaxTensors, "tensors");
    count_up(operators_, length_of(subgraph.operators()), kMaxOperators, "operators");
    charge(subgraph.name());
    for (const tflite::Tensor* tensor : tables_of(subgraph.tensors())) check_tensor(*tensor);

    const auto check_ids = [&](const flatbuffers::Vector<int32_t>* ids, bool may_be_absent) {
      charge(ids);
      for (const int32_t id : to_vector(ids)) {
        if (id != -1 || !may_be_absent) check_index(id, length_of(subgraph.tensors()), "tensor");
      }
    };
    check_ids(subgraph.inputs(), false);
    check_ids(subgraph.outputs(), false);
    for (const tflite::Operator* op : tables_of(subgraph.operators())) {
      check_index(op->opcode_index(), length_of(model_.operator_codes()), "operator code");
      charge(model_.operator_codes()->Get(op->opcode_index())->custom_code());
      check_ids(op->inputs(), true);
      check_ids(op->outputs(), false);
    }
  }

  void check_tensor(const tflite::Tensor& tensor) {
    if (tensor.buffer() != 0) check_index(tensor.buffer(), length_of(model_.buffers()), "buffer");
    charge(tensor.name());
    charge(tensor.shape());
    charge(tensor.shape_signature());
    if (const tflite::Quantization* quantization = tensor.quantization()) {
      charge(quantization->scale());
      charge(quantization->zero_point());
    }
  }

  const tflite::Model& model_;
  size_t file_size_;
  size_t allowance_;
  int64_t tensors_ = 0;
  int64_t operators_ = 0;
};

}  // namespace

std::string to_text(const flatbuffers::String* text) {
  std::string result = flatbuffers::GetString(text);
  std::ranges::replace_if(
      result, [](unsigned char c) { return std::iscntrl(c) != 0; }, '?');
  return result;
}

std::string name_of(tflite::TensorType type) {
  const std::string name = lower_case(tflite::EnumNameTensorType(type));
  return name.empty() ? fmt::format("type {}", static_cast<int>(type)) : name;
}

ModelFile::ModelFile(Bytes bytes) : bytes_(std::move(bytes)) {
  if (reinterpret_cast<uintptr_t>(bytes_.data()) % alignof(uint64_t) != 0) {
    bytes_ = Bytes(std::vector(bytes_.begin(), bytes_.end()));
  }
  verify_structure(bytes_);
  ContentChecker(model(), size()).check();
}

const tflite::OperatorCode& ModelFile::entry_of(const tflite::Operator& op) const {
  return *model().operator_codes()->Get(op.opcode_index());
}

tflite::BuiltinOperator ModelFile::code_of(const tflite::Operator& op) const {
  // Old files fill only the 8-bit field, and new ones cap it at 127.
  const tflite::OperatorCode& entry = entry_of(op);
  return std::max(entry.builtin_code(),
                  static_cast<tflite::BuiltinOperator>(entry.old_builtin_code()));
}

std::string ModelFile::name_of(const tflite::Operator& op) const {
  const tflite::BuiltinOperator code = code_of(op);
  const std::string name = code == tflite::BuiltinOperator::CUSTOM
                               ? to_text(entry_of(op).custom_code())
                               : tflite::EnumNameBuiltinOperator(code);
  return name.empty() ? fmt::format("BUILTIN_{}", static_cast<int>(code)) : name;
}

Bytes ModelFile::data_of(const tflite::Tensor& tensor) const {
  return tensor.buffer() == 0 ? Bytes() : buffer(tensor.buffer());
}

Bytes ModelFile::buffer(uint32_t index) const {
  if (index >= static_cast<uint32_t>(length_of(model().buffers()))) return {};
  const tflite::Buffer& buffer = *model().buffers()->Get(index);
  if (length_of(buffer.data()) > 0)
    return bytes_.slice(buffer.data()->data() - bytes_.data(), buffer.data()->size());
  return buffer.offset() > 1 ? bytes_.slice(buffer.offset(), buffer.size()) : Bytes();
}

std::vector<Port> ModelFile::ports_of(int subgraph, bool inputs) const {
  std::map<int64_t, std::string> names;
  for (const tflite::SignatureDef* signature : tables_of(model().signature_defs())) {
    if (signature->subgraph_index() != static_cast<uint32_t>(subgraph)) continue;
    for (const tflite::TensorMap* port :
         tables_of(inputs ? signature->inputs() : signature->outputs())) {
      names.emplace(port->tensor_index(), to_text(port->name()));
    }
  }
  const tflite::SubGraph& graph = *model().subgraphs()->Get(subgraph);
  std::vector<Port> ports;
  for (const TensorId id : to_vector(inputs ? graph.inputs() : graph.outputs())) {
    ports.push_back({id, std::exchange(names[id], {})});
  }
  return ports;
}

}  // namespace systolix
