// The boards for which the RTL is exported with a ready project.
#pragma once

#include <span>
#include <string_view>

#include "core/isa/target.h"

namespace systolix {

struct BoardProfile {
  std::string_view name;
  std::string_view part;    // how the name of its FPGA begins
  std::string_view preset;  // a target that suits it
  std::string_view script;  // the project: a file of export/templates/
  // The most that its memory port takes.
  int axi_bits = 0;
  int max_burst = 0;
  double clock_mhz = 0;
};

std::span<const BoardProfile> boards();
const BoardProfile& board_named(std::string_view name);  // code: "usage"

// Refuses a target that the board cannot hold or serve, with every reason. Code: "wrong-board".
void check_board(const BoardProfile& board, const Target& target);

}  // namespace systolix
