#include "backend/synchronizer.h"

#include <algorithm>

namespace systolix {
namespace {

// Takes as many of the missing tokens as a field holds.
int32_t take(int64_t& taken, int64_t needed, int64_t most) {
  const int64_t amount = std::clamp<int64_t>(needed - taken, 0, most);
  taken += amount;
  return static_cast<int32_t>(amount);
}

}  // namespace

void Synchronizer::add(const isa::Transfer& transfer) {
  Finished needs = tracker_.add(transfer);
  needs.computes = positions_[needs.computes];
  std::vector<Pending>& kind = transfer.op == isa::TransferOp::kLoad ? loads_ : stores_;
  if (!kind.empty()) needs.raise_to(kind.back().needs);
  kind.push_back({transfer, needs});
}

void Synchronizer::add(isa::Compute compute) {
  const Finished needs = tracker_.add(compute);
  while (true) {
    compute.load_tokens = take(taken_.loads, needs.loads, isa::Compute::kMaxLoadTokens);
    compute.store_tokens = take(taken_.stores, needs.stores, isa::Compute::kMaxStoreTokens);
    if (taken_.loads >= needs.loads && taken_.stores >= needs.stores) break;
    computes_.push_back({.op = isa::ComputeOp::kWait,
                         .load_tokens = compute.load_tokens,
                         .store_tokens = compute.store_tokens,
                         .overlap = isa::Compute::kMaxOverlap});
  }
  compute.overlap = static_cast<int32_t>(
      std::min<int64_t>(compute_count() - positions_[needs.computes], isa::Compute::kMaxOverlap));
  computes_.push_back(compute);
  positions_.push_back(compute_count());
}

// Loads keep their order, and so do stores. Between the two, whichever waits for the earlier
// compute instruction goes first: that is what moves the next tile's load ahead of this tile's
// store.
Streams Synchronizer::finish() {
  Streams streams;
  Finished issued, known;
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
    while (true) {
      transfer.compute_tokens =
          take(known.computes, needs.computes, isa::Transfer::kMaxComputeTokens);
      if (known.computes >= needs.computes) break;
      streams.transfers.push_back(
          {.op = isa::TransferOp::kWait, .compute_tokens = transfer.compute_tokens});
    }
    streams.transfers.push_back(transfer);
    ++(is_load ? issued.loads : issued.stores);
  }
  streams.computes = std::move(computes_);
  return streams;
}

}  // namespace systolix
