// Whole files in and out. Failures are user errors that name the path and the system's reason.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace systolix {

constexpr uint64_t kMaxFileBytes = (uint64_t{1} << 31) - 2;  // what a FlatBuffer can address

// Codes: "cannot-read", and "file-too-large" before anything is read.
std::vector<uint8_t> read_file(const std::filesystem::path& path,
                               uint64_t max_bytes = kMaxFileBytes);
std::string read_text_file(const std::filesystem::path& path, uint64_t max_bytes = kMaxFileBytes);

// The file appears whole or not at all, and missing folders are made. Code: "cannot-write".
void write_file(const std::filesystem::path& path, std::span<const uint8_t> bytes);
void write_file(const std::filesystem::path& path, std::string_view text);

}  // namespace systolix
