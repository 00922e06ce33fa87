#include <algorithm>
#include <numeric>

#include "core/support/error.h"
#include "scheduler/verifiers/verifiers.h"

namespace systolix {
namespace {

// Some positions along each axis of a view. They stand for every combination of the three.
using Positions = std::array<std::vector<int64_t>, 3>;

// Leaves out what the layer's stride or dilation steps over, which may be another layer's to write.
Positions positions_read(const Layer& layer, size_t operand) {
  Positions positions;
  for (const int axis : kAxes) {
    const int64_t extent = layer.inputs[operand].extent[axis];
    std::vector<bool> is_read(extent);
    for (int64_t output = 0; output < layer.output.extent[axis]; ++output) {
      for (int64_t tap = 0; tap < layer.taps()[axis]; ++tap) {
        const Span span = layer.input_span(operand, axis, {output, 1}, {tap, 1}).clipped(extent);
        std::fill_n(is_read.begin() + span.begin, span.count, true);
      }
    }
    for (int64_t i = 0; i < extent; ++i) {
      if (is_read[i]) positions[axis].push_back(i);
    }
  }
  return positions;
}

Positions all_positions(const View& view) {
  Positions positions;
  for (const int axis : kAxes) {
    positions[axis].resize(view.extent[axis]);
    std::iota(positions[axis].begin(), positions[axis].end(), 0);
  }
  return positions;
}

template <typename Visit>
void for_each_offset(const View& view, const Positions& positions, const Visit& visit) {
  for (const int64_t y : positions[kY]) {
    for (const int64_t x : positions[kX]) {
      const int64_t pixel = view.offset + y * view.stride[kY] + x * view.stride[kX];
      for (const int64_t c : positions[kC]) visit(pixel + c * view.stride[kC]);
    }
  }
}

// Which bytes of one buffer hold their values. It keeps a flag for each only while some do not.
class Contents {
 public:
  Contents(int64_t bytes, bool is_given) : bytes_(bytes), missing_(is_given ? 0 : bytes) {}

  bool is_whole() const { return missing_ == 0; }

  bool can_read(const Layer& layer, size_t operand) const {
    if (is_whole() || is_written_.empty()) return is_whole();
    bool all_written = true;
    for_each_offset(layer.inputs[operand], positions_read(layer, operand),
                    [&](int64_t offset) { all_written = all_written && is_written_[offset]; });
    return all_written;
  }

  // False if some byte has been written before.
  bool write(const View& view) {
    missing_ -= volume(view.extent);
    if (missing_ < 0) return false;
    if (volume(view.extent) == bytes_ && is_dense(view)) return true;
    is_written_.resize(bytes_);
    bool all_fresh = true;
    for_each_offset(view, all_positions(view), [&](int64_t offset) {
      all_fresh = all_fresh && !is_written_[offset];
      is_written_[offset] = true;
    });
    if (is_whole()) is_written_ = std::vector<bool>();
    return all_fresh;
  }

 private:
  int64_t bytes_;
  int64_t missing_;
  std::vector<bool> is_written_;
};

void verify_buffer(const Buffer& buffer, size_t id) {
  SYSTOLIX_CHECK((buffer.region == isa::Region::kConstants) == buffer.constant.has_value() &&
                     (!buffer.constant || std::ssize(*buffer.constant) == buffer.bytes),
                 "buffer {} and its constant do not match", id);
  SYSTOLIX_CHECK(buffer.is_exposed || buffer.constant || buffer.region == isa::Region::kScratch,
                 "buffer {} is an input or an output, but is not exposed", id);
}

void verify_views(const Network& network, const Layer& layer, size_t index) {
  for (size_t operand = 0; operand < layer.operand_count(); ++operand) {
    const View& view = layer.operand(operand);
    SYSTOLIX_CHECK(view.buffer >= 0 && view.buffer < std::ssize(network.buffers),
                   "layer {} names buffer {}, which does not exist", index, view.buffer);
    const Interval buffer{0, network.buffers[view.buffer].bytes};
    SYSTOLIX_CHECK(std::ranges::min(view.extent) > 0 &&
                       buffer.contains(reach_of(view.offset, view.extent, view.stride)),
                   "operand {} of layer {} is empty or lies outside its buffer", operand, index);
  }
  const isa::Region region = network.buffers[layer.output.buffer].region;
  SYSTOLIX_CHECK(region == isa::Region::kScratch || region == isa::Region::kOutputs,
                 "layer {} writes to the {} region", index, name_of(region));
}

void verify_layer(const Network& network, size_t index) {
  const Layer& layer = *network.layers[index];
  verify_views(network, layer, index);
  SYSTOLIX_CHECK(layer.fits_views(), "the parameters of layer {} do not fit its views", index);

  const int64_t channels = layer.output.extent[kC];
  const auto biases = std::ssize(layer.stage.biases), scalings = std::ssize(layer.stage.scalings);
  SYSTOLIX_CHECK((biases == 0 || biases == channels) && (scalings <= 1 || scalings == channels),
                 "layer {} has {} biases and {} scalings for {} channels", index, biases, scalings,
                 channels);
  SYSTOLIX_CHECK(!layer.piece || layer.piece->view.extent == layer.output.extent,
                 "the piece of layer {} is not the size of its output", index);

  const int earliest_turn = index == 0 ? 0 : network.layers[index - 1]->turn;
  SYSTOLIX_CHECK(!is_host_turn(layer.turn) && layer.turn >= earliest_turn &&
                     layer.turn < std::ssize(network.operators),
                 "layer {} cannot run in turn {}", index, layer.turn);
  SYSTOLIX_CHECK(layer.report >= 0 && layer.report < std::ssize(network.reports),
                 "layer {} has no report", index);
}

void verify_data_flow(const Network& network) {
  const std::vector<BufferUsers> users = find_users(network);
  std::vector<Contents> contents;
  contents.reserve(users.size());
  for (size_t id = 0; id < users.size(); ++id) {
    const Buffer& buffer = network.buffers[id];
    contents.emplace_back(buffer.bytes, users[id].writers.empty() && !is_private(buffer));
  }
  for (size_t index = 0; index < network.layers.size(); ++index) {
    const Layer& layer = *network.layers[index];
    for (size_t operand = 0; operand < layer.inputs.size(); ++operand) {
      const BufferId buffer = layer.inputs[operand].buffer;
      SYSTOLIX_CHECK(contents[buffer].can_read(layer, operand),
                     "layer {} reads buffer {} before it is written", index, buffer);
    }
    const bool is_fresh = contents[layer.output.buffer].write(layer.output);
    SYSTOLIX_CHECK(is_fresh, "layer {} writes bytes of buffer {} a second time", index,
                   layer.output.buffer);
  }
  for (size_t id = 0; id < users.size(); ++id) {
    SYSTOLIX_CHECK(users[id].writers.empty() || contents[id].is_whole(),
                   "some bytes of buffer {} are never written", id);
  }
}

}  // namespace

void verify(const Network& network) {
  for (size_t id = 0; id < network.buffers.size(); ++id) verify_buffer(network.buffers[id], id);
  for (size_t index = 0; index < network.layers.size(); ++index) verify_layer(network, index);
  verify_data_flow(network);
}

}  // namespace systolix
