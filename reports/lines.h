// Lines that several reports share.
#pragma once

#include <string>
#include <string_view>

#include "reports/cycles.h"
#include "reports/inputs.h"

namespace systolix {

std::string percent(double share);
std::string size_text(int64_t bytes);

// "QUANTIZE, SOFTMAX x2", in the order of first appearance.
std::string tally(std::vector<std::string> names, std::string_view separator);

std::string describe(const Target& target);

std::string line(std::string_view label, const std::string& text);
std::string input_lines(const std::vector<InputFile>& files);
std::string target_line(const Target& target);
std::string cycle_lines(const CycleReport& report);  // the target's line too

}  // namespace systolix
