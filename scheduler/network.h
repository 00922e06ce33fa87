// A graph lowered to layers and the buffers between them.
//
// The host and the accelerator take turns to run it. The host has the even turns, and the
// accelerator the odd ones. Each turn of the accelerator becomes a segment of the program.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/ir/graph.h"
#include "core/isa/isa.h"
#include "scheduler/layer.h"

namespace systolix {

// Each byte of a buffer is written once, before it is read.
struct Buffer {
  int64_t bytes = 0;
  isa::Region region = isa::Region::kScratch;
  bool is_exposed = false;  // to the user or a host step, so it stays dense and has a home
  std::optional<Bytes> constant;
  int64_t part_bytes = 0;  // if not 0, its layers were made part by part; see separate_parts
};

// Whether only layers see the buffer, so that its layout and place are free to choose.
inline bool is_private(const Buffer& buffer) { return !buffer.is_exposed && !buffer.constant; }

// A line of reports: operators of the simplified graph, the main one first.
using Report = std::vector<int>;

constexpr bool is_host_turn(int turn) { return turn % 2 == 0; }

struct Network {
  std::vector<Buffer> buffers;
  std::vector<std::unique_ptr<Layer>> layers;           // in the order of running
  std::vector<std::vector<int>> operators;              // of each turn
  std::vector<std::optional<BufferId>> tensor_buffers;  // after the passes, only for exposed ones
  std::vector<Report> reports;

  BufferId add_buffer(int64_t bytes) {
    buffers.emplace_back().bytes = bytes;
    return static_cast<BufferId>(buffers.size() - 1);
  }
};

// The operator's inputs and outputs, without its constants. A host step finds them at their homes.
std::vector<TensorId> computed_operands(const Graph& graph, const Operator& op);

// Who touches a buffer, as ascending indices into Network::layers.
struct BufferUsers {
  std::vector<size_t> writers;
  std::vector<size_t> readers;  // one entry for each operand
};
std::vector<BufferUsers> find_users(const Network& network);

// The layers from the first to the last that touch each buffer; empty for a buffer that none does.
std::vector<Interval> buffer_lives(const Network& network);

// The layers of each turn that has some.
std::vector<Interval> segments_of(const Network& network);

}  // namespace systolix
