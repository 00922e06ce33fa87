#include "sim/rtl/axi_memory.h"

#include <algorithm>

#include "core/isa/isa.h"

namespace systolix {

AxiMemory::AxiMemory(const BusParameters& bus, Storage& storage, uint32_t stall_seed)
    : bus_(bus),
      rate_(bus.bytes_per_cycle),
      storage_(storage),
      checker_(bus.bus_bytes, bus.max_burst),
      data_(static_cast<size_t>(bus.bus_bytes) * bus.max_burst),
      enables_(data_.size()),
      adds_stalls_(stall_seed != 0),
      random_(stall_seed) {}

void AxiMemory::clock(const AxiRequest& request, AxiResponse& response) {
  checker_.check(request, response);
  if (request.ar.valid && response.arready) accept(request.ar, /*is_write=*/false);
  if (request.aw.valid && response.awready) accept(request.aw, /*is_write=*/true);
  if (request.w.valid && response.wready) take_write_beat(request.w);
  if (response.rvalid && request.rready) {
    response.rvalid = false;
    if (response.rlast) --reads_;
    finish_beat();
  }
  if (response.bvalid && request.bready) {
    response.bvalid = false;
    write_responses_.pop_front();
    --writes_;
  }
  ++cycle_;
  if (adds_stalls_) draw_stalls();
  respond(response);
}

void AxiMemory::accept(const AxiAddress& address, bool is_write) {
  const int delay = is_write ? 1 : bus_.latency_cycles;
  bursts_.push_back({address.address, address.length + 1, is_write, cycle_ + delay});
  ++(is_write ? writes_ : reads_);
}

void AxiMemory::take_write_beat(const AxiWriteData& beat) {
  const Burst& head = bursts_.front();
  if (beat.last != (beat_ == head.beats - 1)) {
    AxiChecker::violation("W", "WLAST does not mark the burst's last beat");
  }
  const int first = beat_ * bus_.bus_bytes;
  std::copy_n(beat.data.begin(), bus_.bus_bytes, &data_[first]);
  for (int i = 0; i < bus_.bus_bytes; ++i) {
    enables_[first + i] = (beat.strobes >> i & 1) != 0 ? 0xff : 0;
  }
  if (beat.last) {
    const bool okay = storage_.write(head.address, head_part(data_), head_part(enables_));
    write_responses_.push_back({cycle_ + bus_.latency_cycles, okay ? kAxiOkay : kAxiSlaveError});
  }
  finish_beat();
}

void AxiMemory::finish_beat() {
  spent_ = std::max(spent_, cycle_ * rate_) + bus_.bus_bytes;
  if (++beat_ == bursts_.front().beats) {
    bursts_.pop_front();
    beat_ = 0;
  }
}

void AxiMemory::offer_read_beat(AxiResponse& response) {
  const Burst& head = bursts_.front();
  if (beat_ == 0) {
    response.rresp = storage_.read(head.address, head_part(data_)) ? kAxiOkay : kAxiSlaveError;
  }
  const int first = beat_ * bus_.bus_bytes;
  std::copy_n(&data_[first], bus_.bus_bytes, response.rdata.begin());
  response.rlast = beat_ == head.beats - 1;
  response.rvalid = true;
}

void AxiMemory::respond(AxiResponse& response) {
  response.arready = reads_ < isa::kReadsInFlight && !is_stalled(kAr);
  response.awready = writes_ < isa::kWritesInFlight && !is_stalled(kAw);

  const bool may_move =
      !bursts_.empty() && bursts_.front().first_cycle <= cycle_ && spent_ < (cycle_ + 1) * rate_;
  const bool may_write = may_move && bursts_.front().is_write;
  response.wready = may_write && !is_stalled(kW);
  if (may_move && !may_write && !response.rvalid && !is_stalled(kR)) offer_read_beat(response);

  if (!write_responses_.empty() && write_responses_.front().first_cycle <= cycle_ &&
      !is_stalled(kB)) {
    response.bvalid = true;
    response.bresp = write_responses_.front().code;
  }
}

// Each channel flips between stalled and free, in stretches that are mostly short and now and then
// long enough to fill every queue behind it.
void AxiMemory::draw_stalls() {
  constexpr int kPeriodCycles = 512;
  const uint32_t mean_stretch = cycle_ / kPeriodCycles % 4 == 1 ? 64 : 3;
  for (const Channel channel : {kAr, kAw, kW, kR, kB}) {
    if (random_() % mean_stretch == 0) stalls_ ^= 1U << channel;
  }
}

std::span<uint8_t> AxiMemory::head_part(std::vector<uint8_t>& buffer) const {
  return std::span(buffer).first(static_cast<size_t>(bursts_.front().beats) * bus_.bus_bytes);
}

}  // namespace systolix
