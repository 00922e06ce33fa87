// Runs the real command in a temporary folder.
#pragma once

#include <string>
#include <vector>

#include "core/ir/value.h"
#include "tests/support/test.h"

namespace systolix {

struct Finish {
  int status = 0;
  std::string out;
  std::string err;
};

class Shell {
 public:
  // The folder starts with the example as model.tflite and its input as x.npy.
  Shell();

  // `arguments` are in the shell's syntax, and so is the `environment` before the command.
  Finish run(const std::string& arguments, const std::string& environment = "") const;

  // Any other program.
  Finish run_line(const std::string& line) const;

  // The stdout of a command that must succeed.
  std::string output_of(const std::string& arguments) const;

  // The stderr of a command that must exit with status 2, print nothing else and write nothing.
  std::string refusal_of(const std::string& arguments) const;

  // The peak resident memory of a command that must succeed.
  int64_t peak_kib_of(const std::string& arguments) const;

  std::filesystem::path operator/(const std::string& name) const { return folder_ / name; }
  void write(const std::string& name, const Bytes& bytes) const;

 private:
  TemporaryFolder folder_;
  TemporaryFolder streams_;
};

}  // namespace systolix
