// Runs other programs, with no shell in between.
#pragma once

#include <sys/types.h>

#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

namespace systolix {

using Command = std::vector<std::string>;

class Process {
 public:
  // Starts `command` in `folder`. The program is looked up in PATH, and is a MissingToolError that
  // names the Debian package of the same name if it is not there.
  explicit Process(Command command, const std::filesystem::path& folder = "/");
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  // Waits, and returns all that the program printed. If it failed, that goes into an InternalError.
  std::string finish();

 private:
  int wait();

  Command command_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> output_;
  pid_t id_ = 0;  // 0 once the program has ended
};

}  // namespace systolix
