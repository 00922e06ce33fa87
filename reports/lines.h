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
std::string tally(const std::vector<ModelOperator>& operators, std::string_view separator);

std::string describe(const Target& target);

std::string line(std::string_view label, const std::string& text);
std::string input_lines(const std::vector<InputFile>& files);
std::string target_line(const Target& target);

// A summary with the host's steps: before it if they do more than convert the ends, or else after.
std::string with_host_lines(const std::string& summary, const HostWork& work);

// `opening`, and then the target, the cycles and the time; all with the host's lines.
std::string cycle_lines(const std::string& opening, const CycleReport& report);

}  // namespace systolix
