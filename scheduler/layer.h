// A layer reads some views of buffers and writes one. It can turn any chunk of its work into loop
// nests, wherever in the scratchpad the operands lie. It knows nothing of how the planner will cut
// it, or of what runs beside it.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "core/ir/graph.h"
#include "scheduler/geometry.h"
#include "scheduler/nest.h"

namespace systolix {

// From a finished sum to a byte.
struct OutputStage {
  std::vector<int32_t> biases;    // none, or one for each channel
  std::vector<Scaling> scalings;  // none, one for all channels, or one for each
  Finish finish;                  // `lookup` is set from `table`
  std::optional<LookupTable> table;
};

// How the bytes of an 8-bit tensor look in the signed domain that the hardware works in.
struct Encoding {
  bool is_unsigned = false;
  int32_t zero = 0;
};

// The place of a layer's output in one of the model's tensors, by which a run can show that tensor.
struct ModelPiece {
  TensorId tensor = 0;
  View view;
};

class Layer {
 public:
  Layer() = default;
  Layer(const Layer&) = delete;
  Layer& operator=(const Layer&) = delete;
  virtual ~Layer() = default;

  virtual std::string_view mapping() const = 0;

  // Whether its own parameters, such as its weights, agree with the extents of its views.
  virtual bool fits_views() const = 0;

  // Whether it does nothing but copy its one input, through its table if it has one.
  virtual bool is_copy() const { return false; }

  // The extent of the sum behind each output.
  virtual Extent taps() const { return {1, 1, 1}; }

  // What a chunk reads along one axis, padding included. The axes are independent.
  virtual Span input_span(size_t operand, int axis, Span outputs, Span tap_span) const = 0;

  // Whether its output may lie on its first input: it has read each byte for the last time before
  // it writes there.
  virtual bool can_work_in_place() const { return false; }

  // Whether a chunk may have only some of the outputs along an axis.
  virtual bool can_cut(int /*axis*/) const { return true; }

  // Whether chunks of this size can take their taps in several parts, with the sums waiting in the
  // accumulators. Each part's nest must then use the accumulators in the same order.
  virtual bool can_split_taps(const Extent& chunk, const Hardware& hardware) const {
    return chunk[kC] <= hardware.columns;
  }

  // The cheapest way to compute a chunk. Each operand's box is the chunk's, without the padding.
  virtual std::vector<Nest> nests(const Chunk& chunk, std::span<const Placed> sources,
                                  const Placed& destination, const Target& target) const = 0;

  // The array's weights for one tile of a sweep, as rows of one byte for each column.
  virtual void pack_weights(const WeightRecipe& recipe, int64_t group, int64_t tap_y, int64_t tap_x,
                            const Hardware& hardware, uint8_t* rows) const;

  // Two layers of one operator share their packed weights if this is the same for both, as it is
  // for the images of a batch.
  virtual const void* weights_identity() const { return this; }

  Box input_box(size_t operand, const Chunk& chunk) const;

  // For pricing: the nests of the first chunk of this size, with every operand at address 0.
  std::vector<Nest> sample_nests(const Extent& outputs, const Extent& chunk_taps,
                                 const Target& target) const;

  // The inputs, and then the output.
  size_t operand_count() const { return inputs.size() + 1; }
  View& operand(size_t index) { return index < inputs.size() ? inputs[index] : output; }
  const View& operand(size_t index) const { return index < inputs.size() ? inputs[index] : output; }

  std::vector<View> inputs;
  View output;
  OutputStage stage;
  int turn = 0;    // see scheduler/network.h
  int report = 0;  // index into Network::reports
  std::optional<ModelPiece> piece;

 protected:
  bool has_all_taps(const Chunk& chunk) const { return counts_of(chunk.taps) == taps(); }

  // A nest without sweeps for the chunk, with its channels over the groups.
  Nest start_nest(const Chunk& chunk, const Placed& destination, const Hardware& hardware) const;
};

// Keeps the cheapest of several ways to do the same work.
class Cheapest {
 public:
  explicit Cheapest(const Target& target) : target_(target) {}

  void consider(std::vector<Nest> nests);
  void consider(Nest nest);
  std::vector<Nest> take() { return std::move(best_); }

 private:
  const Target& target_;
  std::vector<Nest> best_;
  std::optional<int64_t> cycles_;  // not worked out until there is a choice
};

}  // namespace systolix
