// Synthesizes the RTL with Yosys. Its script, its log and its results go to the folder given.
#pragma once

#include <filesystem>
#include <string>

#include "core/isa/target.h"
#include "synth/part.h"

namespace systolix {

// The file in which `synthesize` leaves the netlist, in Yosys's JSON format.
constexpr const char* kNetlistFile = "netlist.json";

struct Synthesis {
  std::string tool;  // with its version
  Resources used;    // LUTs include those that serve as RAM, as shift registers or in carry cells
};

// `rtl` is a user's edited copy, or empty. One that Yosys cannot take has the code "bad-rtl".
Synthesis synthesize(const Hardware& hardware, Family family, const std::filesystem::path& folder,
                     const std::filesystem::path& rtl = {});

// The bits of every memory that Yosys infers, before it rounds them up to the blocks of any FPGA.
int64_t count_ram_bits(const Hardware& hardware, const std::filesystem::path& folder);

// Saves `script` as NAME.ys and runs it, with its log in NAME.log.
void run_yosys(const std::string& name, const std::string& script,
               const std::filesystem::path& folder);

}  // namespace systolix
