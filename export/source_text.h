// Pieces of generated source files.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/support/replace_files.h"
#include "core/support/source_file.h"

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
void write_c_bytes(std::span<const uint8_t> bytes, const Sink& sink);

// Adds source files to an export, in the folder given.
void add_sources(std::vector<OutputFile>& files, const std::vector<SourceFile>& sources,
                 const std::filesystem::path& folder = {});

}  // namespace systolix
