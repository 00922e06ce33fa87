#include "sim/timing/profile.h"

#include <algorithm>
#include <map>
#include <optional>

#include "core/isa/footprint.h"
#include "core/isa/pass_rows.h"
#include "core/isa/register_use.h"

namespace systolix {
namespace {

// A value for some addresses, held as runs.
template <typename T>
class Runs {
 public:
  // The bytes must have no value yet.
  void put(Interval bytes, const T& value) {
    const auto next = runs_.lower_bound(bytes.begin);
    Run* before = next == runs_.begin() ? nullptr : &std::prev(next)->second;
    if (before != nullptr && before->end == bytes.begin && before->value == value) {
      before->end = bytes.end;
    } else {
      runs_.emplace_hint(next, bytes.begin, Run{bytes.end, value});
    }
  }

  // Removes the values of these bytes, and returns them in the order of their addresses.
  std::vector<std::pair<Interval, T>> take(Interval bytes) {
    std::vector<std::pair<Interval, T>> taken;
    split_at(bytes.begin);
    split_at(bytes.end);
    for (auto run = runs_.lower_bound(bytes.begin); run != runs_.end() && run->first < bytes.end;
         run = runs_.erase(run)) {
      taken.emplace_back(Interval{run->first, run->second.end}, run->second.value);
    }
    return taken;
  }

  std::optional<T> at(int64_t address) const {
    const auto next = runs_.upper_bound(address);
    if (next == runs_.begin() || std::prev(next)->second.end <= address) return std::nullopt;
    return std::prev(next)->second.value;
  }

 private:
  struct Run {
    int64_t end;
    T value;
  };

  void split_at(int64_t address) {
    const auto next = runs_.lower_bound(address);
    if (next == runs_.begin() || std::prev(next)->second.end <= address) return;
    Run& before = std::prev(next)->second;
    runs_.emplace_hint(next, address, before);
    before.end = address;
  }

  std::map<int64_t, Run> runs_;  // by first address
};

// Follows the scratchpad's contents through the instructions, in the order in which they start. A
// byte is live from when it is written until it is read for the last time.
class Contents {
 public:
  // `changes` gets the rise or fall of the live bytes in each cycle that has one.
  Contents(std::vector<int32_t>& transfer_layers, std::map<int64_t, int64_t>& changes)
      : transfer_layers_(transfer_layers), changes_(changes) {
    others_.put(kEverywhere, {});
  }

  void load(Interval bytes, int64_t cycle, size_t transfer) {
    unread_results_.take(bytes);
    for (const auto& [run, use] : others_.take(bytes)) retire(run, use);
    others_.put(bytes, {.written = cycle});
    writers_.take(bytes);
    unclaimed_loads_.erase(unclaimed_loads_.lower_bound(bytes.begin),
                           unclaimed_loads_.lower_bound(bytes.end));
    unclaimed_loads_[bytes.begin + bytes.size() / 2] = transfer;
  }

  // A footprint includes the gaps of a strided write, which may hold earlier results. So results
  // that nothing has read yet are taken to survive.
  void write(Interval bytes, int64_t cycle, int32_t layer) {
    if (bytes.empty()) return;
    for (const auto& [run, use] : others_.take(bytes)) {
      retire(run, use);
      unread_results_.put(run, cycle);
    }
    writers_.take(bytes);
    writers_.put(bytes, layer);
  }

  // A read may run a few lanes past its operand, so it claims only loads whose middle it covers.
  void read(Interval bytes, int64_t until, int32_t layer) {
    if (bytes.empty()) return;
    for (const auto& [run, cycle] : unread_results_.take(bytes)) others_.put(run, {cycle});
    for (const auto& [run, use] : others_.take(bytes)) {
      if (use.written != kNever) changes_[use.written] += run.size();
      others_.put(run, use == Use{} ? use : Use{.read = std::max(use.read, until)});
    }
    for (auto load = unclaimed_loads_.lower_bound(bytes.begin);
         load != unclaimed_loads_.end() && load->first < bytes.end;
         load = unclaimed_loads_.erase(load)) {
      if (layer != kNoLayer) transfer_layers_[load->second] = layer;
    }
  }

  void store(Interval bytes, int64_t until, size_t transfer) {
    int32_t& layer = transfer_layers_[transfer];
    layer = writers_.at(bytes.begin).value_or(layer);
    read(bytes, until, layer);
  }

  void finish() {
    for (const auto& [run, use] : others_.take(kEverywhere)) retire(run, use);
  }

 private:
  static constexpr int64_t kNever = -1;
  static constexpr Interval kEverywhere{INT64_MIN, INT64_MAX};

  // Bytes that hold nothing have neither cycle. The first read counts the bytes as live and forgets
  // when they were written, so that their runs can join.
  struct Use {
    int64_t written = kNever;
    int64_t read = kNever;  // for the last time

    bool operator==(const Use&) const = default;
  };

  void retire(Interval run, const Use& use) {
    if (use.read != kNever) changes_[use.read] -= run.size();
  }

  std::vector<int32_t>& transfer_layers_;
  std::map<int64_t, int64_t>& changes_;
  Runs<int64_t> unread_results_;  // the cycle in which they were computed
  Runs<Use> others_;
  Runs<int32_t> writers_;                      // the layer that computed them
  std::map<int64_t, size_t> unclaimed_loads_;  // by middle address
};

LayerTraffic traffic_of(const isa::Compute& compute, const Hardware& hardware) {
  LayerTraffic traffic{hardware.slot_bytes(isa::Compute::kBytes) +
                       weight_stream_bytes(compute, hardware)};
  if (!computes(compute.op)) return traffic;
  const int lanes = compute.op == isa::ComputeOp::kConvolve ? hardware.rows : hardware.columns;
  traffic.on_chip_reads =
      compute.groups * taps_of(compute) * compute.count_y * compute.count_x * lanes;
  if (!writes_scratchpad(compute)) return traffic;
  const int64_t pixels = result_pixels(compute);
  const int64_t tails = compute.tail_on_x ? compute.groups : pixels;
  traffic.on_chip_writes =
      result_lines(compute) *
      ((compute.groups * pixels - tails) * compute.lanes + tails * compute.tail_lanes);
  return traffic;
}

LayerTraffic traffic_of(const isa::Transfer& transfer, const Hardware& hardware) {
  LayerTraffic traffic{hardware.slot_bytes(isa::Transfer::kBytes)};
  if (transfer.op == isa::TransferOp::kWait) return traffic;
  for (int64_t plane = 0; plane < transfer.planes; ++plane) {
    for (int64_t row = 0; row < transfer.rows; ++row) {
      const int64_t offset =
          transfer.offset + plane * transfer.plane_stride + row * transfer.row_stride;
      traffic.bus_bytes +=
          round_up_pow2((offset & (hardware.bus_bytes - 1)) + transfer.length, hardware.bus_bytes);
    }
  }
  (transfer.op == isa::TransferOp::kLoad ? traffic.on_chip_writes : traffic.on_chip_reads) =
      scratchpad_footprint(transfer).size();
  return traffic;
}

class Profiler {
 public:
  explicit Profiler(const Program& program) : hardware_(program.target.hardware) {
    profile_.layers.resize(program.layers.size());
  }

  void add(const Segment& segment, const Streams& streams, const SegmentTiming& timing) {
    std::vector<int32_t>& layers = profile_.transfer_layers.emplace_back(streams.transfers.size());
    follow_contents(segment, streams, timing.spans, layers);
    for (size_t i = 0; i < streams.transfers.size(); ++i) {
      charge(layers[i], traffic_of(streams.transfers[i], hardware_));
    }
    // A weight fetch belongs to the instruction that takes its first byte.
    auto fetch = streams.weights.begin();
    int64_t fetched = 0;
    for (size_t i = 0; i < streams.computes.size(); ++i) {
      LayerTraffic traffic = traffic_of(streams.computes[i], hardware_);
      fetched -= weight_stream_bytes(streams.computes[i], hardware_);
      for (; fetched < 0 && fetch != streams.weights.end(); fetched += fetch++->length) {
        traffic.bus_bytes += hardware_.slot_bytes(isa::WeightFetch::kBytes);
      }
      charge(segment.compute_layers[i], traffic);
    }
    start_ += timing.counters.cycles;
  }

  Profile finish() && {
    int64_t bytes = 0;
    for (const auto& [cycle, change] : changes_) {
      if (change == 0) continue;
      profile_.occupancy.push_back({cycle, bytes += change});
      profile_.peak_on_chip_bytes = std::max(profile_.peak_on_chip_bytes, bytes);
    }
    return std::move(profile_);
  }

 private:
  void charge(int32_t layer, const LayerTraffic& traffic) {
    if (layer != kNoLayer) profile_.layers[layer] += traffic;
    profile_.total += traffic;
  }

  void follow_contents(const Segment& segment, const Streams& streams,
                       const InstructionSpans& spans, std::vector<int32_t>& transfer_layers) {
    const std::vector<int32_t>& layers = segment.compute_layers;
    Contents contents(transfer_layers, changes_);
    size_t c = 0;
    const auto compute_until = [&](int64_t cycle) {
      for (; c < streams.computes.size() && spans.computes[c].start < cycle; ++c) {
        const isa::Compute& compute = streams.computes[c];
        contents.read(read_footprint(compute, hardware_), start_ + spans.computes[c].end,
                      layers[c]);
        contents.write(write_footprint(compute), start_ + spans.computes[c].start, layers[c]);
      }
    };
    for (size_t t = 0; t < streams.transfers.size(); ++t) {
      const auto [start, end] = spans.transfers[t];
      compute_until(start);
      // Until the contents say otherwise, it belongs to the layer that comes next.
      transfer_layers[t] = layers.empty() ? kNoLayer : layers[std::min(c, layers.size() - 1)];
      const isa::Transfer& transfer = streams.transfers[t];
      const Interval bytes = scratchpad_footprint(transfer);
      if (transfer.op == isa::TransferOp::kLoad) contents.load(bytes, start_ + start, t);
      if (transfer.op == isa::TransferOp::kStore) contents.store(bytes, start_ + end, t);
    }
    compute_until(INT64_MAX);
    contents.finish();
  }

  const Hardware& hardware_;
  Profile profile_;
  std::map<int64_t, int64_t> changes_;
  int64_t start_ = 0;  // of the segment
};

}  // namespace

LayerTraffic& LayerTraffic::operator+=(const LayerTraffic& more) {
  bus_bytes += more.bus_bytes;
  on_chip_reads += more.on_chip_reads;
  on_chip_writes += more.on_chip_writes;
  return *this;
}

Profile profile(const Program& program, const Timing& timing) {
  Profiler profiler(program);
  auto part = timing.segments.begin();
  for (const Segment* segment : program.segments()) {
    profiler.add(*segment, decode_streams(program, *segment), *part++);
  }
  return std::move(profiler).finish();
}

}  // namespace systolix
