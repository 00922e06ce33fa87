#include "sim/rtl/hang.h"

#include <fmt/core.h>

#include <algorithm>

namespace systolix {
namespace {

enum Stream : uint8_t { kWeights, kTransfers, kComputes };

// The tokens that the instructions up to and including `last` take.
template <typename Instruction, typename Field>
int64_t tokens_through(const std::vector<Instruction>& stream, int64_t last, Field field) {
  int64_t sum = 0;
  for (int64_t i = 0; i <= last; ++i) sum += stream[i].*field;
  return sum;
}

// The index of the first load or store that has not finished, or the stream's length.
int64_t first_unfinished(const Streams& streams, isa::TransferOp op, int64_t finished) {
  return std::ranges::find_if(
             streams.transfers,
             [&](const isa::Transfer& transfer) { return transfer.op == op && finished-- == 0; }) -
         streams.transfers.begin();
}

std::string weight_engine(const Streams& streams, const EngineProgress& progress) {
  const int64_t current = progress.issued[kWeights];
  if (current >= std::ssize(streams.weights)) return "has requested all its weights";
  return fmt::format("is at fetch {} of {}, and waits for room in the weight buffer or for the bus",
                     current, streams.weights.size());
}

std::string transfer_engine(const Streams& streams, const EngineProgress& progress) {
  const int64_t current = std::min(progress.issued[kTransfers], std::ssize(streams.transfers));
  const int64_t load = first_unfinished(streams, isa::TransferOp::kLoad, progress.loads);
  const int64_t store = first_unfinished(streams, isa::TransferOp::kStore, progress.stores);
  if (std::min(load, store) < current) {
    return fmt::format("has requested all of instruction {}, a {}, which never finishes",
                       std::min(load, store), load < store ? "load" : "store");
  }
  if (current == std::ssize(streams.transfers)) return "has finished";
  const bool lacks_tokens = tokens_through(streams.transfers, current,
                                           &isa::Transfer::compute_tokens) > progress.computes;
  return fmt::format("is at instruction {} of {}, and waits for {}", current,
                     streams.transfers.size(),
                     lacks_tokens ? fmt::format("compute instruction {}", progress.computes)
                                  : "the bus or its instruction queue, since it has its tokens");
}

std::string awaited_by_compute(const Streams& streams, const EngineProgress& progress) {
  const int64_t current = progress.issued[kComputes];
  if (tokens_through(streams.computes, current, &isa::Compute::load_tokens) > progress.loads) {
    return fmt::format("transfer instruction {}, a load",
                       first_unfinished(streams, isa::TransferOp::kLoad, progress.loads));
  }
  if (tokens_through(streams.computes, current, &isa::Compute::store_tokens) > progress.stores) {
    return fmt::format("transfer instruction {}, a store",
                       first_unfinished(streams, isa::TransferOp::kStore, progress.stores));
  }
  return progress.lacks_weights ? "weights"
                                : "its instruction queue or itself, since it has its tokens";
}

std::string compute_engine(const Streams& streams, const EngineProgress& progress) {
  const int64_t current = progress.issued[kComputes];
  if (progress.computes < current) {
    return fmt::format("has started all of instruction {}, which never finishes",
                       progress.computes);
  }
  if (current >= std::ssize(streams.computes)) return "has finished";
  return fmt::format("is at instruction {} of {}, and waits for {}", current,
                     streams.computes.size(), awaited_by_compute(streams, progress));
}

}  // namespace

std::string explain_hang(const Streams& streams, const EngineProgress& progress) {
  return fmt::format("the weight engine {}\nthe transfer engine {}\nthe compute engine {}",
                     weight_engine(streams, progress), transfer_engine(streams, progress),
                     compute_engine(streams, progress));
}

}  // namespace systolix
