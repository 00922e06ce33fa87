#include "backend/synchronizer.h"

#include <algorithm>

namespace systolix {

int32_t Synchronizer::Tokens::take(int64_t needed) {
  const int64_t amount = std::clamp<int64_t>(needed - taken, 0, most);
  taken += amount;
  return static_cast<int32_t>(amount);
}

void Synchronizer::add(const isa::Transfer& transfer) {
  Finished needs = tracker_.add(transfer);
  needs.computes = positions_[needs.computes];
  std::vector<Pending>& kind = transfer.op == isa::TransferOp::kLoad ? loads_ : stores_;
  if (!kind.empty()) needs.raise_to(kind.back().needs);
  kind.push_back({transfer, needs});
}

void Synchronizer::add(isa::Compute compute) {
  const Finished needs = tracker_.add(compute);
  while (load_tokens_.needs_wait(needs.loads) || store_tokens_.needs_wait(needs.stores)) {
    computes_.push_back({.op = isa::ComputeOp::kWait,
                         .load_tokens = load_tokens_.take(needs.loads),
                         .store_tokens = store_tokens_.take(needs.stores),
                         .overlap = isa::Compute::kMaxOverlap});
  }
  compute.load_tokens = load_tokens_.take(needs.loads);
  compute.store_tokens = store_tokens_.take(needs.stores);
  compute.overlap = static_cast<int32_t>(
      std::min<int64_t>(compute_count() - positions_[needs.computes], isa::Compute::kMaxOverlap));
  computes_.push_back(compute);
  positions_.push_back(compute_count());
}

// Loads keep their order, and so do stores. Between the two, whichever waits for the earlier
// compute instruction goes first: that moves the next chunk's load ahead of this chunk's store.
Streams Synchronizer::finish() {
  Streams streams;
  Finished issued, known;
  Tokens tokens{isa::Transfer::kMaxComputeTokens};
  while (issued.loads < std::ssize(loads_) || issued.stores < std::ssize(stores_)) {
    const Pending* load = issued.loads < std::ssize(loads_) ? &loads_[issued.loads] : nullptr;
    const Pending* store = issued.stores < std::ssize(stores_) ? &stores_[issued.stores] : nullptr;
    const bool is_load =
        store == nullptr ||
        (load != nullptr && load->needs.stores <= issued.stores &&
         (store->needs.loads > issued.loads || load->needs.computes <= store->needs.computes));
    auto [transfer, needs] = is_load ? *load : *store;

    transfer.after_loads = needs.loads > known.loads;
    transfer.after_stores = needs.stores > known.stores;
    if (transfer.after_loads) known.loads = issued.loads;
    if (transfer.after_stores) known.stores = issued.stores;
    while (tokens.needs_wait(needs.computes)) {
      streams.transfers.push_back(
          {.op = isa::TransferOp::kWait, .compute_tokens = tokens.take(needs.computes)});
    }
    transfer.compute_tokens = tokens.take(needs.computes);
    streams.transfers.push_back(transfer);
    ++(is_load ? issued.loads : issued.stores);
  }
  streams.computes = std::move(computes_);
  return streams;
}

}  // namespace systolix
