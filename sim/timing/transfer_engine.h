// sx_transfer_engine, with the completions of sx_load_path and sx_store_path.
#pragma once

#include <algorithm>
#include <span>

#include "sim/timing/instruction_queue.h"
#include "sim/timing/spans.h"

namespace systolix::timing {

class TransferEngine {
 public:
  TransferEngine(std::span<const isa::Transfer> transfers, const Hardware& hardware)
      : transfers_(transfers),
        queue_(transfers.size(), isa::Transfer::kBytes, hardware),
        splitter_(hardware) {}

  InstructionQueue& queue() { return queue_; }
  std::vector<CycleSpan>& spans() { return spans_; }

  // Starts the next instruction that moves data, if its start is known.
  void advance(const Tokens& tokens) {
    while (splitter_.done() && is_known(queue_.fresh())) {
      const isa::Transfer& transfer = current();
      Cycle ready =
          std::max(queue_.fresh(), tokens.computes.after(taken_ + transfer.compute_tokens));
      if (transfer.after_loads) ready = std::max(ready, tokens.loads.after_all());
      if (transfer.after_stores) ready = std::max(ready, tokens.stores.after_all());
      if (!is_known(ready)) return;

      const Cycle go = ready + 1;
      spans_.push_back({go, go});
      taken_ += transfer.compute_tokens;
      if (transfer.op == isa::TransferOp::kWait) {
        queue_.release(go);
      } else {
        row_ = plane_ = 0;
        splitter_.start(transfer.offset, transfer.length);
        offer_ = go + BurstSplitter::kOfferDelay;
      }
    }
  }

  Cycle request() const { return splitter_.done() ? kUnknown : offer_; }
  bool is_storing() const { return !splitter_.done() && current().op == isa::TransferOp::kStore; }

  void grant(Cycle cycle, Bus& bus, Tokens& tokens) {
    const isa::Transfer& transfer = current();
    const bool stores = is_storing();
    const int64_t beats = splitter_.take();
    const Cycle end = stores ? bus.write(cycle, beats) : bus.arrival(bus.read(cycle, beats), beats);
    offer_ = cycle + BurstSplitter::kOfferDelay;
    if (!splitter_.done()) return;

    if (++row_ == transfer.rows) {
      row_ = 0;
      ++plane_;
    }
    if (plane_ < transfer.planes) {
      splitter_.start(transfer.offset + plane_ * transfer.plane_stride + row_ * transfer.row_stride,
                      transfer.length);
    } else {
      (stores ? tokens.stores : tokens.loads).add(end);
      spans_.back().end = end;
      queue_.release(cycle);
    }
  }

 private:
  const isa::Transfer& current() const { return transfers_[queue_.current()]; }

  std::span<const isa::Transfer> transfers_;
  InstructionQueue queue_;
  std::vector<CycleSpan> spans_;
  BurstSplitter splitter_;
  int64_t taken_ = 0;  // compute tokens
  int64_t row_ = 0, plane_ = 0;
  Cycle offer_ = 0;
};

}  // namespace systolix::timing
