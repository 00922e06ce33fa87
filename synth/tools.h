// Finds the open FPGA tools.
#pragma once

#include <string>

namespace systolix {

// Each returns the path of a program, or throws a MissingToolError that says how to install it.
// SYSTOLIX_YOSYS and SYSTOLIX_NEXTPNR choose one; otherwise it is YoWASP's build, from the folder
// that scripts/setup-fpga fills or else from PATH.
std::string find_yosys();
std::string find_nextpnr();

}  // namespace systolix
