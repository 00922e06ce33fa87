#include "core/isa/hazards.h"

#include <algorithm>
#include <iterator>

#include "core/isa/pass_rows.h"
#include "core/support/arithmetic.h"
#include "core/support/error.h"

namespace systolix {
namespace {

// A sum needs a few cycles to reach its accumulator. Passes start far enough apart to cover that,
// if each writes its first sum in its first step. A depthwise pass with few results writes them all
// in its last steps, so a pass that goes on with them has to wait.
bool leaves_late_sums(const isa::Compute& compute) {
  const int64_t results = result_lines(compute) * result_pixels(compute);
  return compute.op == isa::ComputeOp::kDepthwise && !compute.finish &&
         results < isa::kPrepareDelay + isa::kPrepareLead;
}

}  // namespace

void Finished::raise_to(const Finished& other) {
  loads = std::max(loads, other.loads);
  stores = std::max(stores, other.stores);
  computes = std::max(computes, other.computes);
}

int64_t HazardTracker::LastTouch::latest(Interval interval) const {
  if (interval.empty()) return 0;
  int64_t number = 0;
  for (auto run = std::prev(from_.upper_bound(interval.begin));
       run != from_.end() && run->first < interval.end; ++run) {
    number = std::max(number, run->second);
  }
  return number;
}

void HazardTracker::LastTouch::touch(Interval interval, int64_t number) {
  if (interval.empty()) return;
  auto after = from_.upper_bound(interval.end);
  after = from_.try_emplace(after, interval.end, std::prev(after)->second);
  const auto run = from_.insert_or_assign(interval.begin, number).first;
  from_.erase(std::next(run), after);
}

HazardTracker::HazardTracker(const Hardware& hardware) : hardware_(hardware) {
  for (Port* port : {&loaded_, &stored_, &read_, &written_}) port->banks.resize(hardware.banks());
}

Interval HazardTracker::banks_of(Interval bytes) const {
  if (bytes.empty()) return {};
  return {std::max<int64_t>(0, floor_div(bytes.begin, hardware_.bank_bytes)),
          std::min<int64_t>(hardware_.banks(), ceil_div(bytes.end, hardware_.bank_bytes))};
}

int64_t HazardTracker::latest_in_banks(const Port& port, Interval bytes) const {
  const Interval banks = banks_of(bytes);
  int64_t number = 0;
  for (int64_t bank = banks.begin; bank < banks.end; ++bank) {
    number = std::max(number, port.banks[bank]);
  }
  return number;
}

void HazardTracker::touch(Port& port, Interval bytes, int64_t number) {
  port.bytes.touch(bytes, number);
  const Interval banks = banks_of(bytes);
  for (int64_t bank = banks.begin; bank < banks.end; ++bank) port.banks[bank] = number;
}

Finished HazardTracker::add(const isa::Transfer& transfer) {
  if (transfer.op == isa::TransferOp::kWait) return {};
  const Interval local = scratchpad_footprint(transfer);
  // The regions share one map, far enough apart for any strides.
  const int64_t region_start = static_cast<int64_t>(transfer.region) << 52;
  Interval external = external_footprint(transfer);
  external = {region_start + external.begin, region_start + external.end};

  Finished needs;
  if (transfer.op == isa::TransferOp::kLoad) {
    needs.computes = std::max(read_.bytes.latest(local), latest_in_banks(written_, local));
    needs.stores = std::max(stored_.bytes.latest(local), external_stored_.latest(external));
    touch(loaded_, local, ++added_.loads);
    external_loaded_.touch(external, added_.loads);
  } else {
    needs.computes = std::max(written_.bytes.latest(local), latest_in_banks(read_, local));
    needs.loads = std::max(loaded_.bytes.latest(local), external_loaded_.latest(external));
    touch(stored_, local, ++added_.stores);
    external_stored_.touch(external, added_.stores);
  }
  return needs;
}

Finished HazardTracker::add(const isa::Compute& compute) {
  const Interval reads = read_footprint(compute, hardware_);
  const Interval writes = write_footprint(compute);
  // The pipeline itself keeps a write behind earlier reads and writes.
  Finished needs{.loads = std::max(loaded_.bytes.latest(reads), latest_in_banks(loaded_, writes)),
                 .stores = std::max(stored_.bytes.latest(writes), latest_in_banks(stored_, reads)),
                 .computes = compute.op == isa::ComputeOp::kSetTable
                                 ? last_lookup_
                                 : written_.bytes.latest(reads)};
  if (sums_are_late_ && compute.init == isa::Init::kKeep) needs.computes = added_.computes;
  // A gather may read any sum in its first step, even the last that was made.
  if (leaves_sums_ && compute.op == isa::ComputeOp::kGather) needs.computes = added_.computes;
  sums_are_late_ = leaves_late_sums(compute);
  leaves_sums_ = computes(compute.op) && !compute.finish;
  touch(read_, reads, ++added_.computes);
  touch(written_, writes, added_.computes);
  if (compute.finish && compute.lookup) last_lookup_ = added_.computes;
  return needs;
}

namespace {

// Runs the instructions in one order that their tokens allow, and compares what each must wait for
// with what its tokens make it wait for. One order is enough: if tokens leave two instructions with
// a hazard unordered, the comparison fails for whichever comes second.
class TokenWalk {
 public:
  TokenWalk(const Streams& streams, const Hardware& hardware)
      : streams_(streams), tracker_(hardware) {}

  bool is_at_end() const {
    return next_transfer_ == streams_.transfers.size() &&
           computes_.size() == streams_.computes.size();
  }

  bool step_transfer() {
    if (next_transfer_ == streams_.transfers.size()) return false;
    const isa::Transfer& transfer = streams_.transfers[next_transfer_];
    if (compute_tokens_ + transfer.compute_tokens > std::ssize(computes_)) return false;
    compute_tokens_ += transfer.compute_tokens;
    learn(transfers_know_, {.loads = transfer.after_loads ? std::ssize(loads_) : 0,
                            .stores = transfer.after_stores ? std::ssize(stores_) : 0,
                            .computes = compute_tokens_});
    require(transfers_know_, tracker_.add(transfer), "transfer", next_transfer_++);
    if (transfer.op == isa::TransferOp::kLoad) loads_.push_back(transfers_know_);
    if (transfer.op == isa::TransferOp::kStore) stores_.push_back(transfers_know_);
    return true;
  }

  bool step_compute() {
    if (computes_.size() == streams_.computes.size()) return false;
    const isa::Compute& compute = streams_.computes[computes_.size()];
    const Finished waits{.loads = load_tokens_ + compute.load_tokens,
                         .stores = store_tokens_ + compute.store_tokens,
                         .computes = std::ssize(computes_) - compute.overlap};
    if (waits.loads > std::ssize(loads_) || waits.stores > std::ssize(stores_)) return false;
    load_tokens_ = waits.loads;
    store_tokens_ = waits.stores;
    learn(computes_know_, waits);
    require(computes_know_, tracker_.add(compute), "compute instruction", computes_.size());
    computes_.push_back(computes_know_);
    return true;
  }

 private:
  // Waiting for an instruction also waits for whatever that one waited for.
  void learn(Finished& known, const Finished& waits) const {
    known.raise_to(waits);
    if (waits.loads > 0) known.raise_to(loads_[waits.loads - 1]);
    if (waits.stores > 0) known.raise_to(stores_[waits.stores - 1]);
    if (waits.computes > 0) known.raise_to(computes_[waits.computes - 1]);
  }

  static void require(const Finished& known, const Finished& needs, const char* kind,
                      size_t index) {
    const auto check = [&](int64_t have, int64_t need, const char* other) {
      if (have >= need) return;
      fail("missing-token",
           "{} {} shares memory or a bank's port with {} {} (counting from 0), but no token "
           "orders the two",
           kind, index, other, need - 1);
    };
    check(known.loads, needs.loads, "load");
    check(known.stores, needs.stores, "store");
    check(known.computes, needs.computes, "compute instruction");
  }

  const Streams& streams_;
  HazardTracker tracker_;
  size_t next_transfer_ = 0;
  int64_t load_tokens_ = 0, store_tokens_ = 0, compute_tokens_ = 0;
  Finished transfers_know_, computes_know_;
  std::vector<Finished> loads_, stores_, computes_;  // what had finished when each started
};

}  // namespace

bool check_hazards(const Streams& streams, const Hardware& hardware) {
  TokenWalk walk(streams, hardware);
  while (walk.step_transfer() || walk.step_compute()) {
  }
  return walk.is_at_end();
}

}  // namespace systolix
