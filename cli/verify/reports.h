// What `verify` found, and its three printed forms.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "verify/verification.h"

namespace systolix::cli {

struct ModelReport {
  std::string file;
  const Program& program;
  Verification verification;
  bool has_stalls = false;
  std::string command;  // that does the same again
};

struct RandomReport {
  struct Failure {
    uint32_t seed = 0;
    Fault fault;  // of the shrunk graph
    std::string file;
    std::string graph;  // as text
    std::string command;
  };

  std::string engine;
  bool has_stalls = false;
  std::vector<uint32_t> passed;  // seeds
  std::vector<Failure> failures;
  // Of the graphs that passed.
  int64_t operators = 0;
  int64_t tensors_compared = 0;
  int64_t cycles = 0;
  std::vector<uint32_t> cycle_differences;  // seeds
};

std::string to_text(const ModelReport& report);
std::string to_text(const RandomReport& report);
std::string to_json(const ModelReport& report);
std::string to_json(const RandomReport& report);
std::string to_junit(const ModelReport& report);
std::string to_junit(const RandomReport& report);

}  // namespace systolix::cli
