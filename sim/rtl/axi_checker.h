// Checks what an AXI4 master drives against the protocol, and against the narrower promises of the
// accelerator: incrementing bursts of full, aligned beats, no longer than the target allows.
#pragma once

#include <string_view>

#include "sim/rtl/pins.h"

namespace systolix {

class AxiChecker {
 public:
  AxiChecker(int bus_bytes, int max_burst) : bus_bytes_(bus_bytes), max_burst_(max_burst) {}

  // Called with both sides of every cycle. A broken rule is an InternalError.
  void check(const AxiRequest& request, const AxiResponse& response) {
    check_address("AR", request.ar, response.arready, waiting_ar_);
    check_address("AW", request.aw, response.awready, waiting_aw_);
    check_stable("W", request.w, response.wready, waiting_w_);
  }

  [[noreturn]] static void violation(std::string_view channel, std::string_view rule);

 private:
  template <typename Channel>
  static void check_stable(std::string_view name, const Channel& now, bool ready,
                           Channel& waiting) {
    if (waiting.valid && now != waiting) violation(name, "it changed while it waited for READY");
    waiting.valid = false;
    if (now.valid && !ready) waiting = now;
  }

  void check_address(std::string_view name, const AxiAddress& now, bool ready,
                     AxiAddress& waiting) const {
    check_stable(name, now, ready, waiting);
    if (now.valid && ready) check_burst(name, now);
  }

  void check_burst(std::string_view name, const AxiAddress& burst) const;

  int bus_bytes_;
  int max_burst_;
  // What each channel offered in the cycle before; valid if that was not taken.
  AxiAddress waiting_ar_;
  AxiAddress waiting_aw_;
  AxiWriteData waiting_w_;
};

}  // namespace systolix
