#include "core/support/file.h"

#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "core/support/error.h"
#include "core/support/replace_files.h"

namespace systolix {
namespace {

namespace fs = std::filesystem;

std::error_code last_error() { return {errno, std::generic_category()}; }

}  // namespace

std::vector<uint8_t> read_file(const fs::path& path, uint64_t max_bytes) {
  const auto refuse = [&](const std::error_code& reason) {
    fail("cannot-read", "cannot read '{}': {}", path.string(), reason.message());
  };
  std::error_code error;
  if (fs::is_other(path, error)) {
    fail("cannot-read", "cannot read '{}': it is a pipe or a device; save it as a file first",
         path.string());
  }
  const uint64_t size = fs::file_size(path, error);
  if (error) refuse(error);
  if (size > max_bytes) {
    fail("file-too-large", "'{}' has {} bytes; the limit is {}", path.string(), size, max_bytes);
  }
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.c_str(), "rb"),
                                                             &std::fclose);
  if (!file) refuse(last_error());
  std::vector<uint8_t> bytes(size);
  if (size > 0) bytes.resize(std::fread(bytes.data(), 1, size, file.get()));
  if (std::ferror(file.get()) != 0) refuse(last_error());
  return bytes;
}

std::string read_text_file(const fs::path& path, uint64_t max_bytes) {
  const std::vector<uint8_t> bytes = read_file(path, max_bytes);
  return {bytes.begin(), bytes.end()};
}

void write_file(const fs::path& path, std::span<const uint8_t> bytes) {
  write_file(path, as_piece(bytes));
}

void write_file(const fs::path& path, std::string_view text) {
  replace_files({{path, [text](const Sink& sink) { sink(text); }}});
}

}  // namespace systolix
