#include "api/synthesize.h"

#include "core/support/temporary_folder.h"
#include "export/source_text.h"
#include "sim/rtl/sources.h"
#include "synth/tools.h"

namespace systolix {
namespace {

namespace fs = std::filesystem;

Outputs outputs_of(const SynthOptions& options, std::vector<OutputFile> files, Edits edits) {
  Paths read = rtl_files_in(options.rtl);
  read.insert(read.end(), options.folder.files_read.begin(), options.folder.files_read.end());
  return {.folders = {{options.folder.path, "synth", std::move(files), edits}}, .files_read = read};
}

// The tools' copy of the RTL lies where an export has the user's.
void check_folder(const SynthOptions& options) {
  std::vector<OutputFile> files;
  add_sources(files, rtl_sources(options.rtl), "rtl");
  check_outputs(outputs_of(options, std::move(files), options.folder.edits()));
}

void keep_files(const fs::path& work, const SynthOptions& options) {
  std::vector<OutputFile> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(work)) {
    if (!entry.is_regular_file()) continue;
    files.push_back({entry.path().lexically_relative(work), contents_of_file(entry.path())});
  }
  write_outputs(outputs_of(options, std::move(files), Edits::kDiscard));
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
  } catch (const Error&) {
    keep_files(work.path(), options);  // the logs say why
    throw;
  }
  keep_files(work.path(), options);
  return report;
}

}  // namespace systolix
