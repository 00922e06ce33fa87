#include "tests/cli/shell.h"

#include <sys/wait.h>

#include <cstdlib>

#include "core/support/file.h"

namespace systolix {
namespace {

namespace fs = std::filesystem;

std::string quoted(const fs::path& path) {
  std::string text = "'";
  for (const char letter : path.string()) text += letter == '\'' ? R"('\'')" : std::string{letter};
  return text + '\'';
}

}  // namespace

Shell::Shell() {
  const fs::path example = fs::path(SYSTOLIX_SOURCE_DIR) / "examples/shapes";
  fs::copy_file(example / "shapes.tflite", folder_ / "model.tflite");
  fs::copy_file(example / "triangle.npy", folder_ / "x.npy");
}

Finish Shell::run(const std::string& arguments, const std::string& environment) const {
  return run_line(fmt::format("{} {} {}", environment, quoted(SYSTOLIX_COMMAND), arguments));
}

Finish Shell::run_line(const std::string& line) const {
  const std::string command = fmt::format("cd {} && {{ {}; }} >{} 2>{}", quoted(folder_.path()),
                                          line, quoted(streams_ / "out"), quoted(streams_ / "err"));
  const int status = std::system(command.c_str());
  REQUIRE(WIFEXITED(status));
  return {WEXITSTATUS(status), read_text_file(streams_ / "out"), read_text_file(streams_ / "err")};
}

std::string Shell::output_of(const std::string& arguments) const {
  const Finish finish = run(arguments);
  CAPTURE(arguments, finish.out, finish.err);
  REQUIRE(finish.status == 0);
  return finish.out;
}

std::string Shell::refusal_of(const std::string& arguments) const {
  const auto count_files = [&] {
    return std::distance(fs::recursive_directory_iterator(folder_.path()), {});
  };
  const auto files_before = count_files();
  const Finish finish = run(arguments);
  CAPTURE(arguments, finish.err);
  CHECK(finish.status == 2);
  CHECK(finish.out.empty());
  CHECK(count_files() == files_before);
  return finish.err;
}

// GNU time is small, whereas a child of this process would inherit its peak. AddressSanitizer would
// hold on to freed memory.
int64_t Shell::peak_kib_of(const std::string& arguments) const {
  const fs::path peak = streams_ / "peak";
  const Finish finish =
      run(arguments, "env ASAN_OPTIONS=quarantine_size_mb=0 time --format=%M -o " + quoted(peak));
  CAPTURE(arguments, finish.out, finish.err);
  REQUIRE(finish.status == 0);
  return std::stoll(read_text_file(peak));
}

void Shell::write(const std::string& name, const Bytes& bytes) const {
  write_file(folder_ / name, bytes.as<uint8_t>());
}

}  // namespace systolix
