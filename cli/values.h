// The values of options that have a syntax of their own. A wrong one is a UserError.
#pragma once

#include <string>
#include <utility>

#include "cli/options.h"

namespace systolix::cli {

// [NAME=]D0,D1,... with the brackets and spaces of a printed shape allowed.
ShapeOverride parse_shape(const std::string& argument);

Variation parse_variation(const std::string& argument);                 // KEY=V1,V2,...
std::pair<int64_t, int64_t> parse_cycles(const std::string& argument);  // FIRST:LAST
Shard parse_shard(const std::string& argument);                         // I/N, with I from 1

}  // namespace systolix::cli
