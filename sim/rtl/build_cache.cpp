#include "sim/rtl/build_cache.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "core/support/environment.h"
#include "core/support/error.h"
#include "core/support/file.h"
#include "core/support/temporary_folder.h"

namespace systolix {
namespace {

namespace fs = std::filesystem;

constexpr size_t kDigestLength = 16;

std::string digest(std::string_view bytes) {
  return fmt::format("{:0{}x}", std::hash<std::string_view>()(bytes), kDigestLength);
}

[[noreturn]] void fail_to_write(const fs::path& path, const std::string& reason) {
  fail("cannot-write", "cannot write '{}': {}; set SYSTOLIX_CACHE to a folder that can be written",
       path.string(), reason);
}

bool is_intact(const fs::path& entry) {
  std::error_code error;
  if (!fs::is_regular_file(entry, error)) return false;
  const std::string bytes = read_text_file(entry);
  return bytes.size() >= kDigestLength &&
         bytes.ends_with(digest({bytes.data(), bytes.size() - kDigestLength}));
}

// The system drops the lock when its process ends, however that happens.
class FileLock {
 public:
  explicit FileLock(const fs::path& path)
      : descriptor_(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) {
    if (descriptor_ < 0) fail_to_write(path, std::strerror(errno));
    while (flock(descriptor_, LOCK_EX) != 0 && errno == EINTR) continue;
  }
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;
  ~FileLock() { close(descriptor_); }

 private:
  int descriptor_;
};

// Removes a folder at the end of a scope, with all that is in it.
class Sweeper {
 public:
  explicit Sweeper(fs::path folder) : folder_(std::move(folder)) {}
  Sweeper(const Sweeper&) = delete;
  Sweeper& operator=(const Sweeper&) = delete;
  ~Sweeper() {
    std::error_code ignored;
    fs::remove_all(folder_, ignored);
  }

 private:
  fs::path folder_;
};

}  // namespace

fs::path default_cache_folder() {
  if (const auto folder = environment("SYSTOLIX_CACHE")) return *folder;
  // The XDG specification has relative paths ignored.
  const fs::path xdg = environment("XDG_CACHE_HOME").value_or("");
  if (xdg.is_absolute()) return xdg / "systolix";
  if (const auto home = environment("HOME")) return fs::path(*home) / ".cache" / "systolix";
  fail("no-cache", "HOME is not set; set SYSTOLIX_CACHE to a folder for the built simulators");
}

fs::path cached_file(const fs::path& cache, const std::string& recipe, const Build& build) {
  fs::path entry = fs::absolute(cache) / digest(recipe);
  if (is_intact(entry)) return entry;

  std::error_code error;
  fs::create_directories(cache, error);
  if (error) fail_to_write(cache, error.message());
  const FileLock lock(entry.string() + ".lock");
  if (is_intact(entry)) return entry;  // another process built it while we waited

  // Each build has a new folder, since the compilers of a killed one may still be writing to
  // theirs. What such builds left goes when this one ends.
  const fs::path builds = entry.string() + ".work";
  fs::create_directory(builds, error);
  if (error) fail_to_write(builds, error.message());
  const Sweeper sweeper(builds);
  const TemporaryFolder work(builds);
  const std::string bytes = read_text_file(build(work.path()));
  write_file(entry, bytes + digest(bytes));
  return entry;
}

}  // namespace systolix
