// What several jobs let their caller choose: a target, an engine and a folder.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/support/outputs.h"
#include "sim/session/session.h"

namespace systolix {

struct TargetChoice {
  std::string name = {};                   // a preset or a file; if empty, the job's usual one
  std::vector<std::string> settings = {};  // each KEY=VALUE replaces one key

  bool is_given() const { return !name.empty() || !settings.empty(); }
  Target load() const;  // by default, the preset "default"

  // The file that load() reads; empty for a preset.
  std::filesystem::path file() const;
};

struct EngineChoice {
  Engine engine = Engine::kIsa;
  std::filesystem::path rtl = {};  // an edited copy of the RTL, in place of the one built in
  int stalls = 0;                  // a seed for stalls of the bus at random, or 0 for none

  // With the environment's, for whatever is not chosen here. Code: "usage".
  RtlOptions rtl_options() const;

  // The sources that the engine reads, if it simulates an edited copy.
  Paths files() const;
};

// A folder of sources, which its user may go on to edit.
struct FolderOptions {
  std::filesystem::path path;
  bool force = false;     // discard edits, which are otherwise refused
  Paths files_read = {};  // such as the model and the target; even `force` does not replace them

  Edits edits() const { return force ? Edits::kDiscard : Edits::kRefuse; }
};

}  // namespace systolix
