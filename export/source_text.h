// Pieces of generated source files.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "sim/rtl/sources.h"

namespace systolix {

// Defined by cmake/embed.cmake.
std::vector<SourceFile> embedded_templates();
std::vector<SourceFile> embedded_driver();
std::vector<SourceFile> embedded_host_library();

using Substitutions = std::map<std::string, std::string>;

// A file of templates/, with each @KEY@ replaced.
std::string fill_template(std::string_view name, const Substitutions& substitutions);

// A C string literal. No text can end it early or form a trigraph.
std::string c_string(std::string_view text);

// The same over several lines, which compilers read far faster than a list of numbers.
std::string c_bytes(std::span<const uint8_t> bytes);

}  // namespace systolix
