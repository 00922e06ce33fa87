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

  // Waits, and returns the program's stdout. A failure is an InternalError with all that it
  // printed.
  std::string finish();

 private:
  using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

  static File make_temporary_file();
  int wait();

  Command command_;
  // Nameless files, since a pipe could fill while we wait for another process.
  File output_ = make_temporary_file();
  File errors_ = make_temporary_file();
  pid_t id_ = 0;  // 0 once the program has ended
};

}  // namespace systolix
