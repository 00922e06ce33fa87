// Lines that several commands' reports share.
#pragma once

#include <string>
#include <string_view>

#include "cli/reports.h"

namespace systolix::cli {

std::string percent(double share);
std::string size_text(int64_t bytes);

// "QUANTIZE, SOFTMAX x2", in the order of first appearance.
std::string tally(std::vector<std::string> names, std::string_view separator);

std::string line(std::string_view label, const std::string& text);
std::string target_line(const Target& target);
std::string cycle_lines(const CycleReport& report);  // the target's line too

}  // namespace systolix::cli
