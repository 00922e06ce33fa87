#include "api/export.h"

#include "core/support/error.h"
#include "export/export.h"
#include "runtime/runner.h"
#include "sim/isa/device.h"

namespace systolix {
namespace {

ExportReport write_export(const char* kind, std::vector<OutputFile> files,
                          const FolderOptions& folder) {
  if (folder.path.empty()) fail("usage", "an export needs a folder");
  ExportReport report{folder.path, {}};
  for (const OutputFile& file : files) report.files.push_back(file.path);
  Outputs outputs{.folders = {{folder.path, kind, std::move(files), folder.edits()}},
                  .files_read = folder.files_read};
  // An export of another kind is in the way, since each has a README.md. If forced, its files go,
  // but for those that were edited and need not be replaced.
  for (const std::string other : {"rtl", "c", "testbench"}) {
    if (folder.force && other != kind) outputs.folders.push_back({folder.path, other, {}});
  }
  write_outputs(outputs);
  return report;
}

}  // namespace

ExportReport export_rtl(const Target& target, const FolderOptions& folder, std::string_view board) {
  return write_export("rtl", rtl_files(target, board.empty() ? nullptr : &board_named(board)),
                      folder);
}

ExportReport export_c(const Program& program, const std::vector<Value>& inputs,
                      const FolderOptions& folder) {
  // Without a Session, which would hold a copy of the program.
  const std::vector<Value> outputs =
      run_program(program, *make_isa_device(program.target), inputs).outputs;
  return write_export("c", c_files(program, inputs, outputs), folder);
}

ExportReport export_testbench(const Program& program, const std::vector<Value>& inputs,
                              const FolderOptions& folder) {
  return write_export("testbench", testbench_files(program, inputs), folder);
}

}  // namespace systolix
