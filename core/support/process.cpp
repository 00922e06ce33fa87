#include "core/support/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <utility>

#include "core/support/error.h"

namespace systolix {
namespace {

std::string contents_of(std::FILE* file) {
  std::fseek(file, 0, SEEK_END);
  std::string text(std::ftell(file), '\0');
  std::rewind(file);
  text.resize(std::fread(text.data(), 1, text.size(), file));
  return text;
}

}  // namespace

Process::File Process::make_temporary_file() {
  File file(std::tmpfile(), &std::fclose);
  if (!file) fail("cannot-write", "cannot make a temporary file: {}", std::strerror(errno));
  return file;
}

Process::Process(Command command, const std::filesystem::path& folder)
    : command_(std::move(command)) {
  std::vector<char*> arguments(command_.size() + 1);
  for (size_t i = 0; i < command_.size(); ++i) arguments[i] = command_[i].data();

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, fileno(output_.get()), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, fileno(errors_.get()), STDERR_FILENO);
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
  std::string output = contents_of(output_.get());
  if (status == 0) return output;
  const std::string ending =
      WIFSIGNALED(status) ? fmt::format("was stopped ({})", strsignal(WTERMSIG(status))) : "failed";
  fail_internal("{} {}:\n{}{}", command_[0], ending, output, contents_of(errors_.get()));
}

}  // namespace systolix
