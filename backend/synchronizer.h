// Takes instructions in an order that is right if each finishes before the next starts. Splits them
// into streams, with the tokens that keep them right when the engines run side by side.
#pragma once

#include <vector>

#include "core/isa/hazards.h"

namespace systolix {

class Synchronizer {
 public:
  explicit Synchronizer(const Hardware& hardware) : tracker_(hardware) {}

  void add(const isa::Transfer& transfer);

  // `wait` instructions go before it if it needs more tokens than one instruction can take.
  void add(isa::Compute compute);

  int64_t compute_count() const { return std::ssize(computes_); }
  int64_t size() const { return compute_count() + std::ssize(loads_) + std::ssize(stores_); }

  // The transfer and compute streams, with their tokens.
  Streams finish();

 private:
  struct Pending {
    isa::Transfer transfer;
    Finished needs;
  };

  // The tokens of one kind that a stream has taken.
  struct Tokens {
    int64_t most = 0;  // that one instruction can take
    int64_t taken = 0;

    bool needs_wait(int64_t needed) const { return needed - taken > most; }
    int32_t take(int64_t needed);  // as many of the missing ones as an instruction can
  };

  HazardTracker tracker_;
  std::vector<Pending> loads_, stores_;
  std::vector<isa::Compute> computes_;
  std::vector<int64_t> positions_{0};  // the stream's length after each count of added computes
  Tokens load_tokens_{isa::Compute::kMaxLoadTokens};
  Tokens store_tokens_{isa::Compute::kMaxStoreTokens};
};

}  // namespace systolix
