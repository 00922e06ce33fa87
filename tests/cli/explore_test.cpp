#include <algorithm>
#include <nlohmann/json.hpp>
#include <regex>

#include "core/support/file.h"
#include "core/support/text.h"
#include "tests/cli/shell.h"

namespace systolix {
namespace {

using nlohmann::json;

json explore(const Shell& shell, const std::string& arguments) {
  return json::parse(shell.output_of("explore model.tflite --json " + arguments));
}

bool is_no_worse(const json& a, const json& b) {
  return a["cost"] <= b["cost"] && a["cycles"] <= b["cycles"] &&
         a["host_elements"] <= b["host_elements"];
}

bool beats(const json& a, const json& b) { return is_no_worse(a, b) && !is_no_worse(b, a); }

}  // namespace

TEST_CASE("each point of a sweep equals a separate estimate, and a failure loses no other",
          "[cli]") {
  const Shell shell;
  const std::string sweep =
      "--set memory.latency_cycles=9 --vary array=4x8,32x32 --vary on_chip_kib=32,128";
  const json points = explore(shell, sweep)["points"];
  REQUIRE(points.size() == 4);
  CHECK_THAT(points[2]["error"].get<std::string>(), contains("it must be at least"));
  for (const int i : {0, 1, 3}) {
    std::string command = "estimate model.tflite --json --set memory.latency_cycles=9";
    for (const json& setting : points[i]["settings"])
      command.append(" --set ").append(setting.get<std::string>());
    CHECK(json::parse(shell.output_of(command))["cycles"] == points[i]["cycles"]);
  }
  CHECK_THAT(shell.output_of("explore model.tflite " + sweep),
             contains("1 target; CSV, JSON and the page list them"));
  CHECK(std::ranges::count(shell.output_of("explore model.tflite --csv " + sweep), '\n') == 5);
}

TEST_CASE("the front holds the points that no other beats", "[cli]") {
  const Shell shell;
  std::vector<json> points = explore(shell, "--report r.html")["points"];
  CHECK(points.size() >= 100);
  std::erase_if(points, [](const json& point) { return !point["error"].is_null(); });
  for (const json& point : points) {
    CHECK(std::ranges::any_of(points, [&](const json& other) {
      return other["pareto"] == true && is_no_worse(other, point);
    }));
    if (point["pareto"] == false) continue;
    CHECK(std::ranges::none_of(points, [&](const json& other) { return beats(other, point); }));
  }
  CHECK_THAT(read_text_file(shell / "r.html"), contains("Pareto front"));
}

TEST_CASE("explore writes the target that --fit or --max-latency chooses", "[cli]") {
  const Shell shell;
  const std::string sweep = "--vary array=4x4,8x8,16x16 --set on_chip_kib=128 ";
  const json fitted = explore(shell, sweep + "--fit xc7z020 --set pack_dsp=false");
  CHECK(fitted["best"]["settings"][0] == "array.rows=8");  // 16x16 has too many multipliers
  CHECK(json::parse(
            shell.output_of("estimate model.tflite --json --target best-target.yaml"))["cycles"] ==
        fitted["best"]["cycles"]);
  CHECK_THAT(read_text_file(shell / "best-target.yaml"), contains("part: xc7z020"));
  CHECK(explore(shell, sweep + "--cut-at 18 --max-latency 1000 -o t.yaml")["best"]["settings"][0] ==
        "array.rows=4");

  for (const auto& [arguments, cause] :
       {std::pair("--vary axi_bits=64,100", "--vary: axi_bits is '100'; it must be 32, 64"),
        {"--vary array.rows=4", "twice"},
        {"-o u.yaml", "needs --fit"}}) {
    CHECK_THAT(shell.refusal_of("explore model.tflite " + sweep + arguments), contains(cause));
  }
}

TEST_CASE("explore --fit starts from the part's preset, which is among the points", "[cli]") {
  const auto [part, preset] = GENERATE(table<std::string, std::string>({
      {"xc7z020clg400-1", "zynq7020"},
      {"LFE5U-85F", "ecp5"},
      {"xczu9eg", "large"},
  }));
  CAPTURE(part);
  const Shell shell;
  const json found = explore(shell, "--vary array=4x4,4x8 --fit " + part + " -o t.yaml");
  const json on_preset =
      json::parse(shell.output_of("estimate model.tflite --json --target " + preset));
  REQUIRE(found["points"].size() == 3);
  CHECK(found["points"][2]["base"] == true);
  CHECK(found["points"][2]["milliseconds"] == on_preset["milliseconds"]);

  const json chosen = json::parse(shell.output_of("estimate model.tflite --json --target t.yaml"));
  for (const char* key : {"clock_mhz", "memory", "axi_bits"}) {
    CHECK(chosen["target"][key] == on_preset["target"][key]);
  }
  CHECK(chosen["fits"] == true);
}

TEST_CASE("a part without a preset starts from the nearest of its family", "[cli]") {
  const json found = explore(Shell(), "--fit xc7z010 --vary array=4x4 --vary on_chip_kib=64");
  CHECK(found["target"]["clock_mhz"] == 100);
  CHECK(found["target"]["axi_bits"] == 64);
}

TEST_CASE("the table shows the chosen point, also where it is not on the front", "[cli]") {
  // Both points have the same cycles and cost, so the front has only the first.
  const std::string sweep =
      "explore model.tflite --cut-at 18 --vary clock_mhz=1,1000 --max-latency 1";
  const std::string table = Shell().output_of(sweep);
  CHECK(std::regex_search(table, std::regex(R"(\n +1000 .*<- best\n)")));
}

TEST_CASE("where no point meets the goal, the table and the report say how near one is", "[cli]") {
  const auto [goal, miss] = GENERATE(table<std::string, std::string>({
      {"--cut-at 18 --max-latency 0.0001", "% more"},
      {"--fit LFE5U-12F", "the smallest takes 41 DSPs of 28"},
  }));
  const Shell shell;
  const Finish finish = shell.run(
      "explore model.tflite --set on_chip_kib=32 --vary array=4x4,8x8 --report r.html " + goal);
  CHECK(finish.status == 2);
  CHECK_THAT(finish.out, contains("<- nearest"));
  CHECK_THAT(finish.err, contains("no-target") && contains(miss));
  CHECK_THAT(read_text_file(shell / "r.html"), contains(miss));
  CHECK_FALSE(std::filesystem::exists(shell / "best-target.yaml"));
}

TEST_CASE("with several models, cycles and milliseconds are both those of all", "[cli]") {
  const Shell shell;
  const json point = explore(shell, "--vary clock_mhz=1 model.tflite")["points"][0];
  CHECK(point["cycles"] == 2 * point["model_cycles"][0].get<int64_t>());
  CHECK(point["milliseconds"] == point["cycles"].get<double>() / 1000);

  // The goal is still for each model by itself.
  const double each = point["model_cycles"][0].get<double>() / 1000;
  shell.output_of(fmt::format(
      "explore model.tflite model.tflite --cut-at 18 --vary clock_mhz=1 --max-latency {}",
      1.5 * each));
}

TEST_CASE("the walk-through's commands run", "[cli][rtl]") {
  const Shell shell;
  int commands = 0;
  for_each_line(read_text_file(SYSTOLIX_SOURCE_DIR "/docs/walkthrough.md"), "", "",
                [&](std::string_view line, int) {
                  constexpr std::string_view kCommand = "systolix ";
                  if (!line.starts_with(kCommand)) return;
                  shell.output_of(
                      std::string(line.substr(kCommand.size(), line.find(" #") - kCommand.size())));
                  ++commands;
                });
  CHECK(commands == 6);
  CHECK(std::filesystem::exists(shell / "model.sxb"));
  CHECK(std::filesystem::exists(shell / "hardware/systolix_top.v"));
}

}  // namespace systolix
