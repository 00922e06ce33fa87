// The files of each kind of export, with paths inside its folder. Large ones are made only as they
// are written, so the program and the values must outlive the list.
#pragma once

#include <vector>

#include "core/program/program.h"
#include "core/support/replace_files.h"
#include "export/boards.h"

namespace systolix {

// The RTL under a top with the target's parameters, and a project for the board if there is one.
std::vector<OutputFile> rtl_files(const Target& target, const BoardProfile* board = nullptr);

// The program, the driver, its ports, and a main() that checks that `inputs` give `outputs`.
std::vector<OutputFile> c_files(const Program& program, const std::vector<Value>& inputs,
                                const std::vector<Value>& outputs);

// The RTL, memory images, and a plain SystemVerilog bench that runs the program on `inputs`.
std::vector<OutputFile> testbench_files(const Program& program, const std::vector<Value>& inputs);

}  // namespace systolix
