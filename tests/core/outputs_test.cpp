#include "core/support/outputs.h"

#include "core/support/file.h"
#include "core/support/ledger.h"
#include "tests/support/test.h"

namespace systolix {
namespace {

namespace fs = std::filesystem;

auto count_files(const fs::path& folder) {
  return std::distance(fs::recursive_directory_iterator(folder), {});
}

TEST_CASE("files that have taken their places are put back if a later one cannot", "[core]") {
  const TemporaryFolder folder;
  write_file(folder / "first", "old");
  write_file(folder / "obsolete", "old");
  const auto block_own_place = [&](const Sink&) { fs::create_directories(folder / "last/in use"); };
  const Error error = error_of([&] {
    replace_files({{folder / "first", contents_of("new")},
                   {folder / "made/second", contents_of("new")},
                   {folder / "last", block_own_place}},
                  {folder / "obsolete"});
  });
  CHECK(error.code() == "cannot-write");
  CHECK(read_text_file(folder / "first") == "old");
  CHECK(read_text_file(folder / "obsolete") == "old");
  CHECK(count_files(folder.path()) == 4);
}

TEST_CASE("a digest does not depend on how the contents are cut into pieces", "[core]") {
  const Contents pieces = [](const Sink& sink) {
    for (const std::string_view piece : {{"1234"}, std::string_view(), {"56789"}}) sink(piece);
  };
  CHECK(digest_of(pieces) == "cbf43926-9");  // CRC-32's published check value
}

TEST_CASE("a ledger cannot have a file outside its folder removed", "[core]") {
  const TemporaryFolder folder;
  write_file(folder / "outside", "x");
  write_file(folder / "out/inside", "x");
  write_file(folder / "out" / Ledger::file_name("job"),
             fmt::format("nonsense\r\n{0} ../outside\r\n{0} \"{1}\"\r\n{0} inside\r\n",
                         digest_of(contents_of("x")), (folder / "outside").string()));
  write_outputs({.folders = {{folder / "out", "job", {}, Edits::kDiscard}}});
  CHECK(fs::exists(folder / "outside"));
  CHECK_FALSE(fs::exists(folder / "out/inside"));
}

}  // namespace
}  // namespace systolix
