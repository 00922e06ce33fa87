// Reports of the jobs that only write files.
#pragma once

#include <string>
#include <vector>

#include "core/program/program.h"
#include "reports/inputs.h"

namespace systolix {

struct ProgramFileReport {
  std::string file;
  int64_t file_bytes = 0;
};

struct ExportReport {
  std::string folder;
  std::vector<std::string> files;           // inside it
  std::vector<InputFile> input_files = {};  // of the stored sample, if it came from files
};

std::string to_text(const ProgramFileReport& report);
std::string to_json(const ProgramFileReport& report);
std::string to_text(const ExportReport& report);
std::string to_json(const ExportReport& report);

// Every field of every instruction.
std::string instructions_to_json(const Program& program);

}  // namespace systolix
