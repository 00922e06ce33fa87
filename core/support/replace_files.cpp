// Every new file is first written under a temporary name beside its place. Only then do they take
// their places, by renaming, which can be undone.
#include "core/support/replace_files.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <fstream>
#include <memory>
#include <tuple>

#include "core/support/error.h"

namespace systolix {
namespace {

namespace fs = std::filesystem;

std::error_code last_error() { return {errno, std::generic_category()}; }

[[noreturn]] void fail_to_write(const fs::path& path, const std::error_code& reason) {
  fail("cannot-write", "cannot write '{}': {}", path.string(), reason.message());
}

// Holds back the signals that end a process, so that none leaves the work half done.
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

// Writes `file`'s contents to `place`. The permissions come first, so that what was private is
// never open to others.
void write_to(const fs::path& place, const OutputFile& file) {
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> stream(std::fopen(place.c_str(), "wb"),
                                                         &std::fclose);
  if (!stream) fail_to_write(file.path, last_error());
  if (struct stat old{}; stat(file.path.c_str(), &old) == 0 && S_ISREG(old.st_mode)) {
    // Only root may give a file away, and some file systems have no modes, so these may fail.
    std::ignore = fchown(fileno(stream.get()), old.st_uid, old.st_gid);
    std::ignore = fchmod(fileno(stream.get()), old.st_mode & ALLPERMS);
  }
  file.contents([&](std::string_view piece) {
    if (!piece.empty() && std::fwrite(piece.data(), piece.size(), 1, stream.get()) != 1) {
      fail_to_write(file.path, last_error());
    }
  });
  if (std::fclose(stream.release()) != 0) fail_to_write(file.path, last_error());
}

// Undoes all that it did, unless commit() succeeds.
class Transaction {
 public:
  Transaction() = default;
  Transaction(const Transaction&) = delete;
  Transaction& operator=(const Transaction&) = delete;

  ~Transaction() {
    std::error_code ignored;
    for (size_t i = renames_.size(); i-- > 0;)
      fs::rename(renames_[i].to, renames_[i].from, ignored);
    for (size_t i = litter_.size(); i-- > 0;) fs::remove(litter_[i], ignored);
  }

  void stage(const OutputFile& file) {
    const fs::path place = follow_links(file.path);
    if (std::error_code ignored; is_directory(place, ignored)) {
      fail_to_write(file.path, std::make_error_code(std::errc::is_a_directory));
    }
    make_folder(place.parent_path(), file.path);
    staged_.push_back({temporary_beside(place), place});
    litter_.push_back(staged_.back().from);
    write_to(staged_.back().from, file);
  }

  void commit(const Paths& obsolete) {
    for (const fs::path& path : obsolete) set_aside(path);
    for (const Rename& file : staged_) {
      // Nothing can fail after the last rename, so a lone file is replaced with no gap for readers.
      if (&file != &staged_.back()) set_aside(file.to);
      std::error_code error;
      fs::rename(file.from, file.to, error);
      if (error) fail_to_write(file.to, error);
      renames_.push_back(file);
    }
    renames_.clear();
    litter_ = std::move(set_aside_);
  }

 private:
  struct Rename {
    fs::path from;
    fs::path to;
  };

  fs::path temporary_beside(const fs::path& path) {
    return path.parent_path() / fmt::format(".systolix-{}-{}.tmp", gettid(), temporaries_++);
  }

  void make_folder(const fs::path& folder, const fs::path& for_file) {
    std::error_code error;
    if (!folder.has_relative_path() || exists(folder, error)) return;
    make_folder(folder.parent_path(), for_file);
    if (fs::create_directory(folder, error)) litter_.push_back(folder);
    if (error) fail_to_write(for_file, error);
  }

  void set_aside(const fs::path& path) {
    const Rename rename{path, temporary_beside(path)};
    std::error_code error;
    fs::rename(rename.from, rename.to, error);
    if (error == std::errc::no_such_file_or_directory) return;
    if (error) fail_to_write(path, error);
    renames_.push_back(rename);
    set_aside_.push_back(rename.to);
  }

  DeferInterrupts defer_;
  int temporaries_ = 0;
  std::vector<Rename> staged_;   // still to be done
  std::vector<Rename> renames_;  // done
  Paths set_aside_;              // the files that were there before
  Paths litter_;                 // to be removed at the end
};

}  // namespace

Contents contents_of(std::string text) {
  // Lists of files are copied, and a trace or a dump may be large, so the copies share it.
  const auto shared = std::make_shared<const std::string>(std::move(text));
  return [shared](const Sink& sink) { sink(*shared); };
}

Contents contents_of_file(fs::path path) {
  return [path = std::move(path)](const Sink& sink) {
    std::ifstream stream(path, std::ios::binary);
    std::string piece(size_t{1} << 16, '\0');
    while (stream.read(piece.data(), std::ssize(piece)).gcount() > 0) {
      sink({piece.data(), static_cast<size_t>(stream.gcount())});
    }
    if (!stream.eof()) {
      fail("cannot-read", "cannot read '{}': {}", path.string(), last_error().message());
    }
  };
}

void replace_files(const std::vector<OutputFile>& files, const Paths& obsolete) {
  // Renaming over a device, such as /dev/null, would replace it. And a pipe may block, so Ctrl-C
  // must still work while it is written.
  const auto is_device = [](const OutputFile& file) {
    std::error_code ignored;
    return fs::is_other(file.path, ignored);
  };
  for (const OutputFile& file : files) {
    if (is_device(file)) write_to(file.path, file);
  }
  Transaction transaction;
  for (const OutputFile& file : files) {
    if (!is_device(file)) transaction.stage(file);
  }
  transaction.commit(obsolete);
}

fs::path follow_links(fs::path path) {
  constexpr int kMostLinks = 40;  // as Linux has it
  std::error_code error;
  for (int links = 0; links < kMostLinks && fs::is_symlink(path, error); ++links) {
    path = path.parent_path() / fs::read_symlink(path, error);
  }
  return path;
}

}  // namespace systolix
