#include "api/synthesize.h"

#include "core/support/temporary_folder.h"
#include "export/source_text.h"
#include "sim/rtl/sources.h"
#include "synth/tools.h"

namespace systolix {
namespace {

namespace fs = std::filesystem;

constexpr const char* kJob = "synth";

// A run that fails leaves its logs here, and the last good results as they are.
fs::path failure_folder(const FolderOptions& folder) {
  return folder.path.empty() ? "" : folder.path / "failed";
}

Paths files_read(const SynthOptions& options) {
  Paths files = rtl_files_in(options.rtl);
  files.insert(files.end(), options.folder.files_read.begin(), options.folder.files_read.end());
  return files;
}

// The tools' copy of the RTL lies where an export has the user's.
void check_folder(const SynthOptions& options) {
  OutputFolder folder{options.folder.path, kJob, {}, options.folder.edits()};
  add_sources(folder.files, rtl_sources(options.rtl), "rtl");
  const OutputFolder failure{failure_folder(options.folder), kJob, {}};
  check_outputs({.folders = {folder, failure}, .files_read = files_read(options)});
}

std::vector<OutputFile> files_in(const fs::path& work) {
  std::vector<OutputFile> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(work)) {
    if (!entry.is_regular_file()) continue;
    files.push_back({entry.path().lexically_relative(work), contents_of_file(entry.path())});
  }
  return files;
}

void keep_results(const fs::path& work, const SynthOptions& options) {
  const FolderOptions& folder = options.folder;
  write_outputs({.folders = {{folder.path, kJob, files_in(work), folder.edits()},
                             {failure_folder(folder), kJob, {}}},
                 .files_read = files_read(options)});
  std::error_code ignored;
  if (is_directory(failure_folder(folder), ignored)) fs::remove(failure_folder(folder), ignored);
}

// Throws nothing of its own, which would hide why the run failed.
void keep_failure(const fs::path& work, const SynthOptions& options) {
  const fs::path folder = failure_folder(options.folder);
  if (folder.empty()) return;
  std::string note = fmt::format("this run's files are in '{}'", folder.string());
  try {
    write_outputs({.folders = {{folder, kJob, files_in(work), options.folder.edits()}},
                   .files_read = files_read(options)});
  } catch (const UserError& error) {
    note = fmt::format("this run's files are not kept: {}", error.what());
  }
  if (options.notify) options.notify(note);
}

}  // namespace

SynthReport synthesize(const Target& target, const SynthOptions& options) {
  SynthReport report{target, find_part(target.part), {}, {}};
  const bool routes = report.part.family == Family::kEcp5 && options.routes;
  // Better to learn of a missing tool or a bad folder before a long synthesis than after it.
  check_folder(options);
  find_yosys();
  if (routes) find_nextpnr();

  const TemporaryFolder work;
  try {
    if (options.notify) options.notify("synthesizing for " + target.part);
    report.synthesis = synthesize(target.hardware, report.part.family, work.path(), options.rtl);
    if (routes && !report.overflows()) {
      if (options.notify) options.notify("placing and routing, which takes minutes");
      report.routing = place_and_route(report.part, target.clock_mhz, options.seed, work.path());
    }
    keep_results(work.path(), options);
  } catch (const Error&) {
    keep_failure(work.path(), options);
    throw;
  }
  return report;
}

}  // namespace systolix
