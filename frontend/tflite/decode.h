// Turns one operator of a model file into one of the IR. Private to the frontend.
#pragma once

#include <map>
#include <vector>

#include "frontend/tflite/model_file.h"
#include "frontend/tflite/read_tensor.h"

namespace systolix {

// The values of computed tensors that follow from shapes and constants alone.
using KnownValues = std::map<TensorId, Value>;

// The operator in progress. It starts with all of the file's operands as its inputs. A decoder
// reads those that are parameters, sets the options and the free extents of the outputs (see
// infer_shapes), and keeps the inputs that are data. Messages continue a sentence about it.
class Decoder {
 public:
  Decoder(const tflite::Operator& source, Operator& target, Graph& graph, const KnownValues& known,
          TensorReader& reader)
      : op(target), source_(source), graph_(graph), known_(known), reader_(reader) {}

  Operator& op;

  // The file's options table, or one of defaults if it has none of this type.
  template <typename Table>
  const Table& stored_options() const {
    const bool present = source_.options() != nullptr &&
                         source_.options_type() == tflite::BuiltinOptionsTraits<Table>::enum_value;
    return *static_cast<const Table*>(present ? source_.options() : empty_table());
  }

  bool has_operand(size_t position) const;
  const Tensor& operand(size_t position) const;
  const Shape& shape(size_t position) const { return operand(position).shape; }
  const Shape& shape(size_t position, int rank) const;

  // The contents of an operand that must be known now. 64-bit integers are cut to 32.
  Value value(size_t position) const;
  std::vector<int32_t> integers(size_t position) const;
  std::vector<int32_t> integers(size_t position, int64_t count) const;

  // Makes the listed operands the inputs. Positions mean the file's order until then.
  void keep_operands(std::initializer_list<size_t> positions);
  void set_output_shape(Shape shape, size_t position = 0);
  void set_activation(tflite::Activation activation);

  // Gives a convolution or FULLY_CONNECTED without a bias one of zeros.
  void supply_bias(size_t position, int32_t channels);

 private:
  static const void* empty_table();

  const tflite::Operator& source_;
  Graph& graph_;
  const KnownValues& known_;
  TensorReader& reader_;
};

// An axis that may count from the end.
int32_t resolve_axis(int32_t axis, int rank);

// Ascending and distinct.
std::vector<int32_t> resolve_axes(std::vector<int32_t> axes, int rank);

// Reshapes, moves and generators.
void decode_move(Decoder& decoder);

// All other families.
void decode_arithmetic(Decoder& decoder, Rounding rounding);

}  // namespace systolix
