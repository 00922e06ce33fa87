#include "core/support/file.h"

#include "tests/support/test.h"

namespace systolix {

TEST_CASE("a written file reads back, in a new folder too", "[core]") {
  const TemporaryFolder folder;
  write_file(folder / "new/file", "first");
  write_file(folder / "new/file", "second");
  CHECK(read_text_file(folder / "new/file") == "second");
}

TEST_CASE("a failed write leaves nothing behind", "[core]") {
  const TemporaryFolder folder;
  std::filesystem::create_directory(folder / "taken");
  CHECK(error_of([&] { write_file(folder / "taken", "text"); }).code() == "cannot-write");
  CHECK(std::distance(std::filesystem::directory_iterator(folder.path()), {}) == 1);
}

TEST_CASE("a file that cannot be read is a user error that says why", "[core]") {
  const TemporaryFolder folder;
  const Error missing = error_of([&] { read_file(folder / "missing"); });
  CHECK(missing.exit_status() == 2);
  CHECK_THAT(missing.what(), contains("missing': No such file"));

  write_file(folder / "long", "12345");
  CHECK(error_of([&] { read_file(folder / "long", 4); }).code() == "file-too-large");
}

TEST_CASE("a link is written through, and a device is not read", "[core]") {
  const TemporaryFolder folder;
  std::filesystem::create_symlink("real", folder / "link");
  write_file(folder / "link", "text");
  CHECK(is_symlink(folder / "link"));
  CHECK(read_text_file(folder / "real") == "text");
  CHECK_THAT(error_of([] { read_file("/dev/zero"); }).what(), contains("a pipe or a device"));
}

}  // namespace systolix
