#include "export/boards.h"

#include <fmt/format.h>

#include <vector>

#include "core/support/error.h"
#include "core/support/text.h"
#include "synth/fit.h"

namespace systolix {
namespace {

constexpr BoardProfile kBoards[] = {
    // A Zynq-7000's HP ports are AXI3, whose bursts have at most 16 beats.
    // AMD rates them at 64 bits and 150 MHz (UG585, chapter 22).
    {.name = "pynq-z2",
     .part = "xc7z020",
     .preset = "zynq7020",
     .script = "pynq_z2.tcl",
     .axi_bits = 64,
     .max_burst = 16,
     .clock_mhz = 150},
};

std::vector<std::string> objections_to(const BoardProfile& board, const Target& target) {
  std::vector<std::string> objections;
  if (!lower_case(target.part).starts_with(lower_case(board.part))) {
    objections.push_back(
        fmt::format("part is {}, but the board has an {}", target.part, board.part));
  }
  Target on_board = target;
  on_board.part = board.part;
  if (const Fit fit = fit_of(on_board).value().in_a_system(); !fit.fits()) {
    objections.push_back("it does not fit, since it needs " + fit.shortages());
  }
  const auto limit = [&](const char* key, auto value, auto most) {
    if (value <= most) return;
    objections.push_back(
        fmt::format("{} is {}, but the memory port takes at most {}", key, value, most));
  };
  limit("axi_bits", 8 * target.hardware.bus_bytes, board.axi_bits);
  limit("max_burst", target.hardware.max_burst, board.max_burst);
  limit("clock_mhz", target.clock_mhz, board.clock_mhz);
  return objections;
}

}  // namespace

std::span<const BoardProfile> boards() { return kBoards; }

const BoardProfile& board_named(std::string_view name) {
  std::vector<std::string_view> names;
  for (const BoardProfile& board : kBoards) {
    if (board.name == name) return board;
    names.push_back(board.name);
  }
  fail("usage", "no board is named '{}'; choose from {}", name, fmt::join(names, ", "));
}

void check_board(const BoardProfile& board, const Target& target) {
  const std::vector<std::string> objections = objections_to(board, target);
  if (objections.empty()) return;
  fail("wrong-board",
       "the target '{}' does not suit the {}:\n- {}\nThe preset '{}' does; give it as "
       "TargetChoice::name",
       target.name, board.name, fmt::join(objections, "\n- "), board.preset);
}

}  // namespace systolix
