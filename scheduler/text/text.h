// The scheduler's IRs as text, for people and for tests of passes. See docs/stages.md.
#pragma once

#include <string>
#include <string_view>

#include "scheduler/schedule.h"

namespace systolix {

// Buffers that nothing refers to are left out, and so are the values of long constants.
std::string to_text(const Network& network);

// A constant without values is all zeros. The result is not verified. Code: "bad-assembly".
Network parse_network(std::string_view text);

// The plans and the homes. The network has its own text.
std::string to_text(const Schedule& schedule);

std::string to_text(const Operations& operations);

}  // namespace systolix
