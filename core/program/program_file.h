// Programs as .sxb files. See docs/program-format.md.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <vector>

#include "core/program/program.h"
#include "core/support/replace_files.h"

namespace systolix {

constexpr int kProgramFormatVersion = 1;

// Equal programs give equal bytes.
std::vector<uint8_t> serialize_program(const Program& program);

// Whether the bytes begin as a program file does, or as a .tflite file.
bool looks_like_program(std::span<const uint8_t> bytes);
bool looks_like_model(std::span<const uint8_t> bytes);

// Takes untrusted bytes, aligned to 8, and gives a program that passes check_program. Codes:
// "not-a-program", "truncated-program", "corrupt-program", "newer-program" and "invalid-program".
Program deserialize_program(std::span<const uint8_t> bytes);

// These two return the size of the file.
int64_t write_program(const Program& program, const Sink& sink);
int64_t save_program(const std::filesystem::path& path, const Program& program);
Program load_program(const std::filesystem::path& path);  // errors begin with the path

}  // namespace systolix
