// What Ctrl-C or a second run leaves behind.
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "core/support/file.h"
#include "tests/cli/shell.h"

namespace systolix {
namespace {

namespace fs = std::filesystem;

auto count_files(const fs::path& folder) {
  return std::distance(fs::directory_iterator(folder), {});
}

TEST_CASE("Ctrl-C in the middle of a write leaves a whole file and no other", "[core]") {
  const TemporaryFolder folder;
  const std::string text(size_t{8} << 20, 'x');
  const pid_t writer = fork();
  if (writer == 0) {
    std::signal(SIGINT, SIG_DFL);
    while (true) write_file(folder / "file", text);
  }
  while (count_files(folder.path()) == 0) std::this_thread::yield();
  kill(writer, SIGINT);
  int status = 0;
  REQUIRE(waitpid(writer, &status, 0) == writer);
  CHECK(WTERMSIG(status) == SIGINT);
  CHECK(count_files(folder.path()) == 1);
  CHECK(fs::file_size(folder / "file") == text.size());
}

TEST_CASE("after Ctrl-C in a Verilation, two runs at once share one build", "[rtl][.full]") {
  const Shell shell;
  const std::string verify = "verify model.tflite --target tiny";
  const std::string in_cache = "SYSTOLIX_CACHE='my cache'";
  // `timeout` passes a signal on to the whole process group, as a terminal does.
  const Finish stopped = shell.run(verify + R"( --junit r.xml &
      until [ -e 'my cache'/*.work/*/cold.cc ] || ! kill -0 $!; do sleep 0.05; done
      kill -INT $!; wait $!)",
                                   in_cache + " timeout 600");
  CHECK(stopped.status == 128 + SIGINT);
  CHECK_FALSE(fs::exists(shell / "r.xml"));

  const Finish both = shell.run(
      verify + " & runs=\"$runs $!\"; done; " + "for run in $runs; do wait $run || exit; done",
      "for run in 1 2; do " + in_cache);
  CHECK(both.status == 0);
  CHECK_THAT(both.err, contains("Building"));
  CHECK(both.err.find("Building") == both.err.rfind("Building"));
  CHECK(count_files(shell / "my cache") == 2);  // the simulator and its lock
}

}  // namespace
}  // namespace systolix
