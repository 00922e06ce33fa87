#include "sim/rtl/build_cache.h"

#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <thread>

#include "core/isa/target_file.h"
#include "core/support/file.h"
#include "core/support/process.h"
#include "sim/rtl/sources.h"
#include "sim/rtl/verilate.h"
#include "tests/support/test.h"

namespace systolix {
namespace {

namespace fs = std::filesystem;

struct Cache {
  fs::path get(const std::string& recipe) {
    return cached_file(folder / "new cache", recipe, [&](const fs::path& work) {
      ++builds;
      if (during_build) during_build(work);
      write_file(work / "result", "made from " + recipe);
      return work / "result";
    });
  }

  int leftover_folders() const {
    int count = 0;
    for (const auto& entry : fs::directory_iterator(folder / "new cache")) {
      count += entry.is_directory() ? 1 : 0;
    }
    return count;
  }

  TemporaryFolder folder;
  std::atomic<int> builds = 0;
  std::function<void(const fs::path&)> during_build;
};

TEST_CASE("cache: each recipe is built once") {
  Cache cache;
  for (const std::string recipe : {"a", "b", "a", "b"}) {
    CHECK(read_text_file(cache.get(recipe)).starts_with("made from " + recipe));
  }
  CHECK(cache.builds == 2);
  CHECK(cache.leftover_folders() == 0);
}

TEST_CASE("cache: a damaged entry is built again") {
  Cache cache;
  const fs::path entry = cache.get("a");
  const std::string whole = read_text_file(entry);
  write_file(entry, GENERATE_COPY(std::string(), whole.substr(0, 20), "M" + whole.substr(1)));
  CHECK(read_text_file(cache.get("a")) == whole);
}

TEST_CASE("cache: those who ask together share one build") {
  Cache cache;
  cache.during_build = [](const fs::path&) {
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  };
  std::vector<std::string> results(4);
  std::vector<std::thread> threads;
  threads.reserve(results.size());
  for (std::string& result : results) {
    threads.emplace_back([&] { result = read_text_file(cache.get("a")); });
  }
  for (std::thread& thread : threads) thread.join();
  CHECK(cache.builds == 1);
  for (const std::string& result : results) CHECK(result.starts_with("made from a"));
}

TEST_CASE("cache: a failed or killed build does not spoil the next") {
  Cache cache;
  SECTION("failed") {
    cache.during_build = [](const fs::path&) { fail_internal("no luck"); };
    CHECK_THAT(error_of([&] { cache.get("a"); }).what(), contains("no luck"));
    CHECK(cache.leftover_folders() == 0);
  }
  SECTION("killed") {
    cache.during_build = [](const fs::path& work) {
      write_file(work / "result", "half");
      raise(SIGKILL);
    };
    const pid_t child = fork();
    if (child == 0) cache.get("a");
    REQUIRE(waitpid(child, nullptr, 0) == child);
    CHECK(cache.leftover_folders() == 1);
  }
  cache.during_build = [](const fs::path& work) { CHECK(fs::is_empty(work)); };
  CHECK(read_text_file(cache.get("a")).starts_with("made from a"));
  CHECK(cache.leftover_folders() == 0);
}

TEST_CASE("cache: a folder that cannot be made is named, with the way out") {
  Cache cache;
  write_file(cache.folder / "new cache", "a file is in the way");
  const Error error = error_of([&] { cache.get("a"); });
  CHECK(error.exit_status() == 2);
  CHECK_THAT(error.what(), contains("new cache") && contains("SYSTOLIX_CACHE"));
}

TEST_CASE("cache: a simulator's key covers its RTL, hardware and flags, and not the memory") {
  const TemporaryFolder folder;
  RtlOptions options;
  const auto key = [&](const std::vector<std::string>& overrides = {}) {
    return std::hash<std::string>()(
        verilation_recipe(load_target("tiny", overrides).hardware, options));
  };
  const size_t usual = key();
  CHECK(key({"memory.latency_cycles=3", "clock_mhz=50"}) == usual);
  CHECK(key({"array.rows=8"}) != usual);

  options.sources = folder.path();
  for (const SourceFile& file : rtl_sources()) write_file(folder / file.name, file.text);
  CHECK(key() == usual);
  options.assertions = true;
  CHECK(key() != usual);
  options.assertions = false;
  write_file(folder / "systolix.sv", read_text_file(folder / "systolix.sv") + "\n");
  CHECK(key() != usual);
}

TEST_CASE("process: arguments reach the program as they are") {
  CHECK(Process({"printf", "%s|", "two words", "$HOME; `id`"}).finish() ==
        "two words|$HOME; `id`|");
}

TEST_CASE("process: warnings, such as Perl's about a locale, stay out of the result") {
  CHECK(Process({"sh", "-c", "echo warning >&2; echo result"}).finish() == "result\n");
}

TEST_CASE("process: a missing tool comes with the command that installs it") {
  const Error error = error_of([] { Process({"no-such-tool"}).finish(); });
  CHECK(error.exit_status() == 3);
  CHECK_THAT(error.what(), contains("sudo apt install no-such-tool"));
}

TEST_CASE("process: a failure carries what the program printed") {
  CHECK_THAT(error_of([] {
               Process({"cat", "no such file"}).finish();
             }).what(),
             contains("cat failed") && contains("no such file"));
}

}  // namespace
}  // namespace systolix
