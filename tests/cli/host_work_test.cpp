// Every report of cycles shows what they leave out. On `tiny`, that is the example's SOFTMAX.
#include <nlohmann/json.hpp>

#include "core/support/file.h"
#include "tests/cli/shell.h"

namespace systolix {
namespace {

using nlohmann::json;

const std::string kWarning =
    "no time given includes the host's work on SOFTMAX (5 elements, 0 MACs)";
const std::string kSweep = "explore model.tflite --target tiny --vary clock_mhz=50,100 ";

TEST_CASE("each summary leads with the host's work, and gives no rate", "[cli]") {
  const std::string command =
      GENERATE("compile -o p.sxb", "estimate", "run -i x.npy -o out", "verify --engine isa");
  CAPTURE(command);
  const Shell shell;
  const std::string text = shell.output_of(command + " model.tflite --target tiny");
  const std::string summary = command == "estimate" ? text.substr(text.rfind("\n\n") + 2) : text;
  CHECK(
      summary.starts_with("Incomplete   " + kWarning + "\nOn the host  after segment 1: SOFTMAX"));
  CHECK_THAT(text, !contains("inferences/s"));

  const json report = json::parse(shell.output_of(command + " model.tflite --target tiny --json"));
  CHECK(report.at("inferences_per_second").is_null());
  CHECK(report.at("milliseconds") > 0);
  CHECK(report.at("host_only_converts_ends") == false);
  CHECK(report.at("host_elements") == 5);
  CHECK(report.at("host_steps") == json::parse(R"([{
      "segments_before": 1, "operators": [{"index": 7, "name": "SOFTMAX"}],
      "elements": 5, "macs": 0, "converts_an_end": false}])"));
}

TEST_CASE("an estimate's CSV and page have the host's steps", "[cli]") {
  const Shell shell;
  const Finish finish = shell.run("estimate model.tflite --target tiny --csv --report r.html");
  CHECK_THAT(finish.out, contains(",bound,host_elements,host_macs,converts_an_end\n"));
  CHECK(finish.out.ends_with("\n7,SOFTMAX,,,host,,,,,,,,,,,,,5,0,false\n"));
  CHECK_THAT(finish.err, contains(kWarning));
  CHECK_THAT(read_text_file(shell / "r.html"), contains(kWarning));
}

TEST_CASE("no latency is met while the host does part of the model", "[cli]") {
  const Shell shell;
  const Finish finish = shell.run(kSweep + "--max-latency 1000 --report r.html");
  CHECK(finish.status == 2);
  CHECK_THAT(finish.out, contains("Host elements") && contains("<- nearest") &&
                             contains("\n\nIncomplete   " + kWarning));
  CHECK_THAT(finish.err, contains("no-target") && contains(kWarning));
  CHECK_THAT(read_text_file(shell / "r.html"), contains(kWarning));
  CHECK_FALSE(std::filesystem::exists(shell / "best-target.yaml"));

  const json found = json::parse(shell.run(kSweep + "--max-latency 1000 --json").out);
  CHECK(found.at("best").is_null());
  CHECK(found["points"][1]["nearest"] == true);
  CHECK(found["points"][0]["host_steps"][0]["model"] == "model.tflite");
  CHECK_THAT(
      shell.output_of(kSweep + "--csv"),
      contains(",false,5,0,\"after segment 1 of model.tflite: SOFTMAX (5 elements, 0 MACs)\""));

  CHECK_THAT(shell.output_of(kSweep + "--max-latency 1000 --cut-at 18"), contains("<- best"));
}

TEST_CASE("a latency goal takes a slower target that runs the whole model", "[cli]") {
  const json found = json::parse(Shell().output_of(
      "explore model.tflite --target tiny --vary wide_lanes=false,true --max-latency 1000 --json"));
  CHECK(found["points"][0]["cycles"] < found["points"][1]["cycles"]);
  CHECK(found["best"]["settings"][0] == "wide_lanes=true");
  CHECK(found["points"][0]["pareto"] == true);
  CHECK(found["points"][1]["pareto"] == true);
}

TEST_CASE("a target that fits is still chosen, and its time says what it lacks", "[cli]") {
  CHECK_THAT(Shell().output_of(kSweep + "--fit LFE5U-85F"),
             contains(kWarning) && contains("100 MHz, without the host's work"));
}

}  // namespace
}  // namespace systolix
