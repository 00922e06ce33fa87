// The folders that `systolix export` writes, as lists of files. Each begins with its README.md.
#pragma once

#include <string>
#include <vector>

#include "core/program/program.h"
#include "sim/rtl/sources.h"

namespace systolix {

// `board` is empty or "pynq-z2". A board whose FPGA is not the target's part is "wrong-board".
std::vector<SourceFile> export_rtl(const Target& target, const std::string& board = "");

// The program, the driver, its ports, and a main() that checks that `inputs` give `outputs`.
std::vector<SourceFile> export_c(const Program& program, const std::vector<Value>& inputs,
                                 const std::vector<Value>& outputs);

// The RTL, memory images, and a plain SystemVerilog bench that runs the program on `inputs`.
std::vector<SourceFile> export_testbench(const Program& program, const std::vector<Value>& inputs);

// Replaces an earlier export of the same kind, but no other file. Code: "cannot-write".
void write_export(const std::vector<SourceFile>& files, const std::filesystem::path& folder);

}  // namespace systolix
