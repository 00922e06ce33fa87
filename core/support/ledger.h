// A ledger is a hidden file in a folder, in which a job lists the files that it wrote there. By it,
// the next run of that job tells its own files from the user's, and sees which have been edited.
#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "core/support/replace_files.h"

namespace systolix {

// The CRC-32 and the size of some contents, as text.
std::string digest_of(const Contents& contents);

struct Ledger {
  // Empty if the job has not written to the folder. A line that makes no sense is passed over,
  // which only makes its file count as the user's.
  static Ledger read(const std::filesystem::path& folder, const std::string& job);
  static std::filesystem::path file_name(const std::string& job);

  // Whether the job wrote this file of the folder, and the file is still as it was then.
  bool is_unchanged(const std::filesystem::path& name) const;

  std::string text() const;

  std::filesystem::path folder;
  std::map<std::filesystem::path, std::string> digests;  // by the file's path inside the folder
};

}  // namespace systolix
