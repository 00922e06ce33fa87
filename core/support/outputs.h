// All that one job writes, and the rules that keep it from destroying the user's files.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/support/replace_files.h"

namespace systolix {

// What becomes of a file that the job would replace or remove, if the job did not write it as it
// is.
enum class Edits : uint8_t {
  kReplace,  // it is replaced if a new file has its name, and otherwise stays
  kRefuse,   // it is an error, with the code "would-lose-edits"
  kDiscard,  // it is replaced or removed
};

// Files that belong together. They take the place of those that the same job wrote there before,
// which core/support/ledger.h keeps track of. Without files, it only clears those away.
struct OutputFolder {
  std::filesystem::path path;
  std::string job;                // such as "run"
  std::vector<OutputFile> files;  // with paths inside the folder
  Edits edits = Edits::kReplace;
};

// A file or a folder with an empty path is one that was not asked for, and is passed over.
struct Outputs {
  std::vector<OutputFile> files = {};
  std::vector<OutputFolder> folders = {};
  Paths files_read = {};  // never replaced or removed
};

// Refuses to write over a file that is read or to write one file twice (code "usage"), to write
// where that cannot be done ("cannot-write"), and to lose edits. A long job calls it before the
// work, with the files that it already knows; only Edits::kRefuse needs their contents.
void check_outputs(const Outputs& outputs);

// Checks, and then writes everything or nothing.
void write_outputs(const Outputs& outputs);

}  // namespace systolix
