#include "sim/rtl/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <utility>

#include "core/error.h"

namespace systolix {

// Output goes to a nameless file: a pipe could fill while we wait for another process.
Process::Process(Command command, const std::filesystem::path& folder)
    : command_(std::move(command)), output_(std::tmpfile(), &std::fclose) {
  if (!output_) fail("cannot-write", "cannot make a temporary file: {}", std::strerror(errno));
  std::vector<char*> arguments(command_.size() + 1);
  for (size_t i = 0; i < command_.size(); ++i) arguments[i] = command_[i].data();

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, fileno(output_.get()), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, fileno(output_.get()), STDERR_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  const int error = posix_spawnp(&id_, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);

  if (error == ENOENT) {
    throw MissingToolError(
        fmt::format("{0} is not installed; install it with: sudo apt install {0}", command_[0]));
  }
  if (error != 0) {
    throw MissingToolError(fmt::format("cannot start {}: {}", command_[0], std::strerror(error)));
  }
}

// Killing a compiler would leave its own children running in a folder that is about to go.
Process::~Process() {
  if (id_ != 0) wait();
}

int Process::wait() {
  int status = 0;
  while (waitpid(id_, &status, 0) < 0 && errno == EINTR) continue;
  id_ = 0;
  return status;
}

std::string Process::finish() {
  const int status = wait();
  std::fseek(output_.get(), 0, SEEK_END);
  std::string output(std::ftell(output_.get()), '\0');
  std::rewind(output_.get());
  output.resize(std::fread(output.data(), 1, output.size(), output_.get()));
  if (WIFSIGNALED(status)) {
    fail_internal("{} was stopped ({}):\n{}", command_[0], strsignal(WTERMSIG(status)), output);
  }
  if (status != 0) fail_internal("{} failed:\n{}", command_[0], output);
  return output;
}

}  // namespace systolix
