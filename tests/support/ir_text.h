// IRs as text in tests. The text of a pass's test is a diff: lines that begin with "- " are only in
// the input, those with "+ " only in the result, and those with two spaces in both.
#pragma once

#include <string>
#include <string_view>

#include "scheduler/schedule.h"

namespace systolix {

std::string text_before(std::string_view diff);
std::string text_after(std::string_view diff);

// Without blank lines and comments, for comparing.
std::string text_of(std::string_view text);

// Of a network that is given as text, and has no host steps. Every stage is verified.
Schedule schedule_of(std::string_view network, const Target& target);

}  // namespace systolix
