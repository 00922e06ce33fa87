#include "core/support/file.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <memory>
#include <system_error>

#include "core/support/error.h"

namespace systolix {
namespace {

namespace fs = std::filesystem;

std::error_code last_error() { return {errno, std::generic_category()}; }

// Holds back the signals that end a process, so that none leaves a temporary file behind.
class DeferInterrupts {
 public:
  DeferInterrupts() {
    sigset_t signals;
    sigemptyset(&signals);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGXFSZ}) sigaddset(&signals, signal);
    pthread_sigmask(SIG_BLOCK, &signals, &previous_);
  }
  ~DeferInterrupts() { pthread_sigmask(SIG_SETMASK, &previous_, nullptr); }
  DeferInterrupts(const DeferInterrupts&) = delete;
  DeferInterrupts& operator=(const DeferInterrupts&) = delete;

 private:
  sigset_t previous_{};
};

std::error_code write_in_place(const fs::path& path, const FilePieces& pieces) {
  std::FILE* file = std::fopen(path.c_str(), "wb");
  if (file == nullptr) return last_error();
  const bool written = std::ranges::all_of(pieces, [&](std::span<const uint8_t> bytes) {
    return bytes.empty() || std::fwrite(bytes.data(), bytes.size(), 1, file) == 1;
  });
  return std::fclose(file) == 0 && written ? std::error_code() : last_error();
}

std::error_code write_and_rename(fs::path path, const FilePieces& pieces) {
  // A link stays, and the file that it leads to is replaced.
  constexpr int kMostLinks = 40;
  std::error_code error;
  for (int links = 0; links < kMostLinks && fs::is_symlink(path, error); ++links) {
    path = path.parent_path() / fs::read_symlink(path, error);
  }
  error.clear();
  if (path.has_parent_path()) fs::create_directories(path.parent_path(), error);
  if (error) return error;

  const DeferInterrupts defer;
  const fs::path temporary = fmt::format("{}.{}.tmp", path.string(), gettid());
  error = write_in_place(temporary, pieces);
  if (!error) fs::rename(temporary, path, error);
  if (error) std::remove(temporary.c_str());
  return error;
}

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

void write_file_pieces(const fs::path& path, const FilePieces& pieces) {
  // Renaming over a device or a pipe, such as /dev/null, would replace it.
  std::error_code error;
  error = fs::is_other(path, error) ? write_in_place(path, pieces) : write_and_rename(path, pieces);
  if (error) fail("cannot-write", "cannot write '{}': {}", path.string(), error.message());
}

void write_file(const fs::path& path, std::span<const uint8_t> bytes) {
  write_file_pieces(path, {bytes});
}

void write_file(const fs::path& path, std::string_view text) {
  write_file(path, std::span(reinterpret_cast<const uint8_t*>(text.data()), text.size()));
}

}  // namespace systolix
