#include <map>
#include <set>

#include "core/isa/target_file.h"
#include "core/support/file.h"
#include "tests/support/test.h"

namespace systolix {
namespace {

Target from_text(std::string_view yaml) {
  const TemporaryFolder folder;
  write_file(folder / "t.yaml", yaml);
  return load_target(folder / "t.yaml");
}

std::string error_in(std::string_view yaml) {
  const Error error = error_of([&] { from_text(yaml); });
  CHECK(error.code() == "bad-target");
  return error.what();
}

}  // namespace

TEST_CASE("the default target shares out its memory as documented", "[core]") {
  const Target target = load_target();
  CHECK(target.hardware == Hardware{.rows = 16,
                                    .columns = 16,
                                    .bus_bytes = 16,
                                    .max_burst = 16,
                                    .scratchpad_bytes = 448 * 1024,
                                    .bank_bytes = 64 * 1024,
                                    .accumulator_depth = 512,
                                    .weight_buffer_bytes = 16 * 1024,
                                    .line_taps = 3,
                                    .lines = 5,
                                    .on_chip_kib = 512,
                                    .wide_lanes = true});
  CHECK(target.memory == MemoryTiming{16, 32});
  CHECK(target.clock_mhz == 200);
}

TEST_CASE("identity follows the hardware, and not its surroundings", "[core]") {
  std::set<uint32_t> identities;
  for (const std::string& name : preset_names()) {
    identities.insert(load_target(name).hardware.identity());
  }
  identities.insert(load_target("default", {"pack_dsp=true"}).hardware.identity());
  CHECK(identities.size() == 6);
  CHECK(load_target("default", {"memory.latency_cycles=5", "clock_mhz=1.5", "part=x"})
            .hardware.identity() == load_target().hardware.identity());
}

TEST_CASE("wide lanes come with deep enough accumulators, or bring them", "[core]") {
  for (const std::string& name : preset_names()) {
    CHECK(load_target(name).hardware.wide_lanes == (name != "tiny" && name != "ecp5"));
  }
  CHECK(load_target("tiny", {"wide_lanes=true"}).hardware.accumulator_depth == 256);
  CHECK_THAT(
      error_in("wide_lanes: true\naccumulator_depth: 128"),
      contains("t.yaml:2: accumulator_depth is 128; with wide_lanes it must be at least 256"));
}

TEST_CASE("each preset runs the programs that 0.1.0 compiled for it", "[core]") {
  const std::map<std::string, uint32_t> released{{"default", 1175216671},
                                                 {"zynq7020", 3257496694},
                                                 {"ecp5", 2284081086},
                                                 {"tiny", 3252572076},
                                                 {"large", 253778930}};
  for (const auto& [name, identity] : released) {
    CHECK(load_target(name).hardware.narrow_identity() == identity);
  }
  const Target narrow = load_target("default", {"wide_lanes=false"});
  CHECK(retarget(narrow, "default", {}).hardware.wide_lanes);
  CHECK_THAT(error_of([] { retarget(load_target(), "default", {"wide_lanes=false"}); }).what(),
             contains("wide_lanes is true, not false"));
}

TEST_CASE("wide lanes leave the scratchpad as it is, so stored programs keep running", "[core]") {
  for (int kib = 192; kib <= 600; ++kib) {
    const std::string size = "on_chip_kib=" + std::to_string(kib);
    const Target narrow = load_target("default", {size, "wide_lanes=false"});
    CHECK(retarget(narrow, "default", {size}).hardware.wide_lanes);
    CHECK(retarget(narrow, "", {"wide_lanes=true"}).hardware.wide_lanes);
  }
}

TEST_CASE("a target file is read as people save it", "[core]") {
  const Target plain = from_text("array: {rows: 8}\non_chip_kib: 100\n");
  CHECK(plain.hardware == load_target("default", {"array.rows=8", "on_chip_kib = 100"}).hardware);
  CHECK(plain.hardware.columns == 16);
  for (const char* text :
       {"\xef\xbb\xbf# mine\r\narray:\r\n  rows: 8  # few\r\n\r\non_chip_kib: 100",
        "array.rows: 8  # few\ron_chip_kib: 100\r",
        "---\narray.rows: '8'\non_chip_kib: \"100\"\n...\n",
        "array: {rows: 8.0}\non_chip_kib: 0100", R"({"array": {"rows": 8}, "on_chip_kib": 1e2})"}) {
    CAPTURE(text);
    CHECK(from_text(text) == plain);
  }
}

TEST_CASE("a mistake in a target names its line and what is allowed", "[core]") {
  CHECK_THAT(
      error_in("axi_bits: 64\narray:\n  colums: 8"),
      contains("t.yaml:3: unknown key 'array.colums'; the keys are array.rows, array.columns"));
  CHECK_THAT(error_in("\narray: {rows: 12}"),
             contains("t.yaml:2: array.rows is '12'; it must be 4, 8, 16, 32 or 64"));
  CHECK_THAT(error_in("banks: 4\nbanks: 4"),
             contains(":2: banks is given twice; it is also on line 1"));
  CHECK_THAT(error_in("array: 16"), contains("set array.rows and array.columns"));
  CHECK_THAT(error_in("on_chip_kib: 512 KiB"), contains("a whole number from 1 to 8192"));
  CHECK_THAT(error_in("clock_mhz: nan"), contains("a number from"));
  CHECK_THAT(error_in("clock_mhz:"), contains("clock_mhz is empty"));
  CHECK_THAT(error_in("part: a; rm"), contains("letters, digits and hyphens"));
  CHECK_THAT(error_in("weight_buffer_kib: 1"), contains("at least 2"));
  CHECK_THAT(error_in("array: {rows: 8"), contains("not valid YAML"));
  CHECK_THAT(error_in("array:\n\trows: 8"), contains("not tabs"));
  CHECK_THAT(error_in("\n{banks: 2},"),
             contains("t.yaml:2: this is not valid YAML (a stray comma"));
  CHECK_THAT(error_in("# nothing"), contains("sets no key"));
  CHECK_THAT(error_in("just words"), contains("key: value"));
  CHECK_THAT(error_of([] { load_target("defualt"); }).what(), contains("default, zynq7020"));
  CHECK_THAT(error_of([] { load_target("tiny", {"banks"}); }).what(), contains("KEY=VALUE"));
}

TEST_CASE("the least on_chip_kib that an error states is the least that works", "[core]") {
  for (const int rows : {4, 16, 64}) {
    for (const int columns : {4, 16, 64}) {
      const auto load = [&](int kib) {
        return load_target("default", {fmt::format("array.rows={}", rows),
                                       fmt::format("array.columns={}", columns),
                                       fmt::format("on_chip_kib={}", kib)});
      };
      const std::string message = error_of([&] { load(1); }).what();
      const int least = std::stoi(message.substr(message.rfind(' ')));
      CHECK_NOTHROW(check_target(load(least)));
      CHECK_THROWS(load(least - 1));
    }
  }
}

TEST_CASE("a target written as YAML reads back the same", "[core]") {
  for (const char* change : {"banks=8", "banks=3", "on_chip_kib=20", "on_chip_kib=512"}) {
    Target target = load_target("tiny", {change});
    target.name = "t.yaml";
    CHECK(from_text(to_yaml(target)) == target);
  }
}

TEST_CASE("a compiled target's memory and clock can change, but not its hardware", "[core]") {
  const Target tiny = load_target("tiny");
  CHECK(retarget(tiny, "", {}) == tiny);
  CHECK(retarget(tiny, "", {"array.rows=4"}) == tiny);
  CHECK(retarget(load_target(), "", {"banks=8"}) == load_target());
  CHECK(retarget(tiny, "", {"memory.latency_cycles=7"}).memory == MemoryTiming{4, 7});
  CHECK(retarget(tiny, "tiny", {"clock_mhz=50"}).clock_mhz == 50);

  const Error other = error_of([&] { retarget(tiny, "ecp5", {}); });
  CHECK(other.code() == "wrong-target");
  CHECK_THAT(other.what(), contains("array.rows is 4, not 8"));
  CHECK_THAT(error_of([&] { retarget(tiny, "", {"axi_bits=64"}); }).what(),
             contains("axi_bits is 32, not 64"));
}

}  // namespace systolix
