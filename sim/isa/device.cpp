#include <cstring>
#include <map>

#include "core/isa/hazards.h"
#include "sim/isa/compute_engine.h"
#include "sim/isa/device.h"

namespace systolix {
namespace isa_model {
namespace {

// Begins the message of any fault in `action` with the instruction's name.
template <typename Instruction, typename Action>
void blaming(const Instruction& instruction, size_t index, Action action) {
  try {
    action();
  } catch (const RunError& error) {
    fault(error.code(), "{} instruction {} ({}): {}", Instruction::kName, index,
          name_of(instruction.op), error.what());
  }
}

// One run. Transfers go as early as their tokens allow, and compute instructions one at a time.
class Run {
 public:
  Run(const Hardware& hardware, const Streams& streams, const Regions& regions,
      Scratchpad& scratchpad, ComputeEngine& engine)
      : streams_(streams),
        regions_(regions),
        scratchpad_(scratchpad),
        weights_(streams.weights, region(isa::Region::kConstants), hardware),
        engine_(engine) {
    scratchpad_.forget();
    engine_.start_run();
  }

  // Returns the index of the compute instruction that ran, or nothing once the run is over.
  std::optional<size_t> advance() {
    while (try_transfer()) {
    }
    if (try_compute()) return computes_done_ - 1;
    check_end();
    return std::nullopt;
  }

 private:
  std::span<uint8_t> region(isa::Region name) const { return regions_[static_cast<size_t>(name)]; }

  bool try_transfer() {
    if (transfers_done_ == streams_.transfers.size()) return false;
    const isa::Transfer& op = streams_.transfers[transfers_done_];
    if (op.compute_tokens > compute_tokens_) return false;
    compute_tokens_ -= op.compute_tokens;
    if (op.op != isa::TransferOp::kWait) {
      blaming(op, transfers_done_, [&] { copy(op); });
      ++(op.op == isa::TransferOp::kLoad ? load_tokens_ : store_tokens_);
    }
    ++transfers_done_;
    return true;
  }

  bool try_compute() {
    if (computes_done_ == streams_.computes.size()) return false;
    const isa::Compute& op = streams_.computes[computes_done_];
    if (op.load_tokens > load_tokens_ || op.store_tokens > store_tokens_) return false;
    load_tokens_ -= op.load_tokens;
    store_tokens_ -= op.store_tokens;
    blaming(op, computes_done_, [&] { engine_.execute(op, weights_); });
    ++compute_tokens_;
    ++computes_done_;
    return true;
  }

  void copy(const isa::Transfer& op) {
    const bool loads = op.op == isa::TransferOp::kLoad;
    if (!loads && op.region == isa::Region::kConstants) {
      fault("illegal-instruction", "it overwrites the program");
    }
    const int64_t bytes = int64_t{op.length} * op.rows * op.planes;
    if (op.address + bytes > scratchpad_.size()) {
      fault("out-of-range", "{} bytes at {} lie outside the scratchpad's {}", bytes, op.address,
            scratchpad_.size());
    }
    const std::span<uint8_t> external = region(op.region);
    if (const auto unwritten =
            loads ? std::nullopt : scratchpad_.first_unwritten(op.address, bytes)) {
      fault("undefined-value", "it stores the byte at {}, which was never written", *unwritten);
    }
    uint8_t* on_chip = scratchpad_.write(op.address, bytes);
    for (int plane = 0; plane < op.planes; ++plane) {
      for (int row = 0; row < op.rows; ++row, on_chip += op.length) {
        const int64_t offset =
            static_cast<uint32_t>(op.offset + plane * op.plane_stride + row * op.row_stride);
        if (offset + op.length > std::ssize(external)) {
          fault("out-of-range", "{} bytes at {} lie outside the {} region's {}", op.length, offset,
                name_of(op.region), external.size());
        }
        uint8_t* off_chip = &external[offset];
        std::memcpy(loads ? on_chip : off_chip, loads ? off_chip : on_chip, op.length);
      }
    }
  }

  void check_end() const {
    std::string waiting;
    if (transfers_done_ < streams_.transfers.size()) {
      waiting +=
          fmt::format("; transfer instruction {} has {} of its {} compute tokens", transfers_done_,
                      compute_tokens_, streams_.transfers[transfers_done_].compute_tokens);
    }
    if (computes_done_ < streams_.computes.size()) {
      const isa::Compute& op = streams_.computes[computes_done_];
      waiting += fmt::format(
          "; compute instruction {} needs {} load and {} store tokens, and has {} and {}",
          computes_done_, op.load_tokens, op.store_tokens, load_tokens_, store_tokens_);
    }
    if (!waiting.empty()) fault("deadlock", "the program would hang{}", waiting);
    if (weights_.bytes_left() > 0) {
      fault("weight-stream", "the compute instructions leave {} bytes of the weight stream unused",
            weights_.bytes_left());
    }
  }

  const Streams& streams_;
  const Regions& regions_;
  Scratchpad& scratchpad_;
  WeightStream weights_;
  ComputeEngine& engine_;
  size_t transfers_done_ = 0;
  size_t computes_done_ = 0;
  int64_t load_tokens_ = 0;
  int64_t store_tokens_ = 0;
  int64_t compute_tokens_ = 0;
};

class IsaDevice : public Device {
 public:
  IsaDevice(const Hardware& hardware, TensorWatcher* watcher)
      : hardware_(hardware),
        watcher_(watcher),
        scratchpad_(hardware.scratchpad_bytes),
        engine_(hardware, scratchpad_) {}

  Counters run(const Segment& segment, const Regions& regions, const Progress& progress) override {
    std::multimap<size_t, const Probe*> probes;
    if (watcher_ != nullptr) {
      for (const Probe& probe : segment.probes) probes.emplace(probe.instruction, &probe);
    }

    const auto constants = regions[static_cast<size_t>(isa::Region::kConstants)];
    Run run(hardware_, checked_streams(segment, constants), regions, scratchpad_, engine_);
    auto probe = probes.begin();
    while (const std::optional<size_t> finished = run.advance()) {
      for (; probe != probes.end() && probe->first == finished; ++probe) {
        watcher_->see_piece({*probe->second, scratchpad_.bytes()});
      }
      if (progress) progress(engine_.steps());
    }
    return {};
  }

 private:
  using Encoding = std::array<std::string, 3>;

  // Decoding and checking take as long as a small model's run, so each is done only once.
  const Streams& checked_streams(const Segment& segment, std::span<const uint8_t> constants) {
    const auto bytes_of = [&](ByteRange range) {
      return std::string(reinterpret_cast<const char*>(constants.data()) + range.start,
                         range.size());
    };
    Encoding key{bytes_of(segment.weights), bytes_of(segment.transfers),
                 bytes_of(segment.computes)};
    if (const auto known = checked_.find(key); known != checked_.end()) return known->second;
    Streams streams = decode_streams(constants, segment, hardware_);
    check_hazards(streams, hardware_);
    return checked_[std::move(key)] = std::move(streams);
  }

  Hardware hardware_;
  TensorWatcher* watcher_;
  Scratchpad scratchpad_;
  ComputeEngine engine_;
  std::map<Encoding, Streams> checked_;
};

}  // namespace
}  // namespace isa_model

std::unique_ptr<Device> make_isa_device(const Target& target, TensorWatcher* watcher) {
  return std::make_unique<isa_model::IsaDevice>(target.hardware, watcher);
}

}  // namespace systolix
