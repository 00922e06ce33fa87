// The command line, parsed. Each command reads the members that it offers.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace systolix::cli {

struct Options {
  std::string file;                 // the model, program or assembly text
  std::vector<std::string> models;  // of `inspect`
  std::string output;
  bool json = false;
  bool csv = false;
  bool brief = false;

  std::string target;  // empty if not given
  std::vector<std::string> overrides;
  std::string board;  // empty if not given

  std::vector<std::string> shapes;
  std::vector<std::string> cut_at;
  std::string rounding;  // empty if not given

  std::string engine;
  std::vector<std::string> inputs;
  uint32_t seed = 0;
  std::string dump;

  bool changes_import() const { return !shapes.empty() || !cut_at.empty() || !rounding.empty(); }
};

}  // namespace systolix::cli
