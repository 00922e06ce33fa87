#include "core/support/outputs.h"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <map>
#include <memory>
#include <optional>
#include <set>

#include "core/support/error.h"
#include "core/support/ledger.h"
#include "core/support/text.h"

namespace systolix {
namespace {

namespace fs = std::filesystem;

// Knows a file by its inode, under whichever name or link it is given.
class FileSet {
 public:
  explicit FileSet(const Paths& files) {
    for (const fs::path& file : files) {
      if (const std::optional<Inode> inode = inode_of(file)) inodes_.insert(*inode);
    }
  }

  bool contains(const fs::path& file) const {
    const std::optional<Inode> inode = inode_of(file);
    return inode && inodes_.contains(*inode);
  }

 private:
  using Inode = std::pair<dev_t, ino_t>;

  static std::optional<Inode> inode_of(const fs::path& file) {
    struct stat status {};
    if (stat(file.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
    return Inode(status.st_dev, status.st_ino);
  }

  std::set<Inode> inodes_;
};

bool is_there(const fs::path& path) {
  std::error_code ignored;
  return exists(path, ignored);
}

// One spelling for each place, whether or not a file is there yet.
fs::path place_of(const fs::path& path) {
  std::error_code error;
  const fs::path place = weakly_canonical(absolute(follow_links(path), error), error);
  return error ? path : place;
}

fs::path ledger_of(const OutputFolder& folder) {
  return folder.path / Ledger::file_name(folder.job);
}

// Those that are asked for. Two that are the same folder become one.
std::vector<OutputFolder> folders_of(const Outputs& outputs) {
  std::vector<OutputFolder> folders;
  for (const OutputFolder& folder : outputs.folders) {
    if (folder.path.empty()) continue;
    const auto same = std::ranges::find_if(folders, [&](const OutputFolder& other) {
      return place_of(ledger_of(other)) == place_of(ledger_of(folder));
    });
    if (same == folders.end()) {
      folders.push_back(folder);
    } else {
      same->files.insert(same->files.end(), folder.files.begin(), folder.files.end());
    }
  }
  return folders;
}

// The files of the last run that are still there, and that this run does not write again.
Paths left_over(const Ledger& ledger, const OutputFolder& folder) {
  std::set<fs::path> names;
  for (const auto& [name, digest] : ledger.digests) names.insert(name);
  for (const OutputFile& file : folder.files) names.erase(file.path);
  std::erase_if(names, [&](const fs::path& name) {
    std::error_code ignored;
    return !is_regular_file(symlink_status(folder.path / name, ignored));
  });
  return {names.begin(), names.end()};
}

void check_writable(const fs::path& file) {
  std::error_code ignored;
  if (is_directory(file, ignored)) {
    fail("cannot-write", "cannot write '{}': it is a folder", file.string());
  }
  fs::path folder = follow_links(file).parent_path();
  while (folder.has_relative_path() && !is_there(folder)) folder = folder.parent_path();
  if (folder.empty()) folder = ".";
  if (!is_directory(folder, ignored)) {
    fail("cannot-write", "cannot write into '{}': it is not a folder", folder.string());
  }
  if (access(folder.c_str(), W_OK) != 0) {
    fail("cannot-write", "cannot write into '{}': {}", folder.string(), std::strerror(errno));
  }
}

void check_places(const Paths& files, const FileSet& read) {
  std::map<fs::path, fs::path> places;
  for (const fs::path& file : files) {
    if (std::error_code ignored; file.empty() || is_other(file, ignored)) continue;  // /dev/null
    if (read.contains(file)) fail("usage", "writing '{}' would overwrite the input", file.string());
    check_writable(file);
    if (!places.emplace(place_of(file), file).second) {
      fail("usage", "two outputs would go to '{}'; give each a file of its own", file.string());
    }
  }
  for (const auto& [place, file] : places) {
    for (fs::path above = place; above.has_relative_path();) {
      if (const auto clash = places.find(above = above.parent_path()); clash != places.end()) {
        fail("usage", "'{}' would be both a file and a folder of outputs", clash->second.string());
      }
    }
  }
}

void check_unedited(const OutputFolder& folder) {
  const Ledger ledger = Ledger::read(folder.path, folder.job);
  Paths edited = left_over(ledger, folder);
  std::erase_if(edited, [&](const fs::path& name) { return ledger.is_unchanged(name); });
  for (const auto& [name, contents] : folder.files) {
    const fs::path file = folder.path / name;
    if (std::error_code ignored; !is_regular_file(file, ignored) || ledger.is_unchanged(name)) {
      continue;
    }
    if (digest_of(contents_of_file(file)) != digest_of(contents)) edited.push_back(name);
  }
  if (edited.empty()) return;
  fail("would-lose-edits",
       "'{}' {}{}; choose another folder, or give FolderOptions::force to discard what is there",
       (folder.path / edited.front()).string(),
       ledger.digests.contains(edited.front()) ? "has changed since Systolix wrote it"
                                               : "exists, and is not known to be from this job",
       edited.size() > 1 ? fmt::format(" ({} in all)", counted(std::ssize(edited), "such file"))
                         : "");
}

// Adds the folder's files and then its new ledger to `files`, and its outdated ones to `obsolete`.
void plan_folder(const OutputFolder& folder, const FileSet& read, std::vector<OutputFile>& files,
                 Paths& obsolete) {
  const Ledger before = Ledger::read(folder.path, folder.job);
  const auto after = std::make_shared<Ledger>();
  for (const fs::path& name : left_over(before, folder)) {
    if (read.contains(folder.path / name)) {
      after->digests[name] = before.digests.at(name);
    } else if (folder.edits == Edits::kDiscard || before.is_unchanged(name)) {
      obsolete.push_back(folder.path / name);
    }
  }
  for (const OutputFile& file : folder.files) {
    // The digest is taken as the pieces pass, so that the contents are made only once.
    files.push_back({folder.path / file.path, [after, &file](const Sink& to_file) {
                       after->digests[file.path] = digest_of([&](const Sink& to_digest) {
                         file.contents([&](std::string_view piece) {
                           to_file(piece);
                           to_digest(piece);
                         });
                       });
                     }});
  }
  if (folder.files.empty() && after->digests.empty()) {
    obsolete.push_back(ledger_of(folder));
  } else {
    files.push_back({ledger_of(folder), [after](const Sink& sink) { sink(after->text()); }});
  }
}

// Those between `top` and a file that was below it.
void remove_empty_folders(const fs::path& top, const fs::path& file) {
  fs::path inner = file.lexically_relative(top).parent_path();
  if (inner.empty() || *inner.begin() == "..") return;
  while (!inner.empty() && rmdir((top / inner).c_str()) == 0) inner = inner.parent_path();
}

void check_all(const Outputs& outputs, const std::vector<OutputFolder>& folders,
               const FileSet& read) {
  Paths files;
  for (const OutputFile& file : outputs.files) files.push_back(file.path);
  for (const OutputFolder& folder : folders) {
    for (const OutputFile& file : folder.files) files.push_back(folder.path / file.path);
    files.push_back(ledger_of(folder));
  }
  check_places(files, read);
  for (const OutputFolder& folder : folders) {
    if (folder.edits == Edits::kRefuse) check_unedited(folder);
  }
}

}  // namespace

void check_outputs(const Outputs& outputs) {
  check_all(outputs, folders_of(outputs), FileSet(outputs.files_read));
}

void write_outputs(const Outputs& outputs) {
  const std::vector<OutputFolder> folders = folders_of(outputs);
  const FileSet read(outputs.files_read);
  check_all(outputs, folders, read);
  std::vector<OutputFile> files;
  Paths obsolete;
  for (const OutputFolder& folder : folders) plan_folder(folder, read, files, obsolete);
  std::ranges::copy_if(outputs.files, std::back_inserter(files),
                       [](const OutputFile& file) { return !file.path.empty(); });
  replace_files(files, obsolete);

  for (const OutputFolder& folder : folders) {
    for (const fs::path& file : obsolete) remove_empty_folders(folder.path, file);
  }
}

}  // namespace systolix
