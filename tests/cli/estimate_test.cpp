#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/isa/target_file.h"
#include "core/support/file.h"
#include "tests/cli/shell.h"

namespace systolix {
namespace {

using nlohmann::json;

constexpr const char* kHostileName = "</script><img src=x onerror=document.title=1>";

void write_long_list(const Shell& shell) {
  std::string list = fmt::format(
      "input: [1, 8, 8, 16]\nlayers:\n- {{type: conv, filters: 64, kernel: 3, name: '{}'}}\n",
      kHostileName);
  for (int i = 1; i < 500; ++i)
    list += fmt::format("- {{type: conv, filters: {}, kernel: 1}}\n", 8 + i % 40);
  write_file(shell / "long.yaml", list);
}

}  // namespace

TEST_CASE("estimate says what bounds each layer, and which lose the most", "[cli]") {
  const Shell shell;
  write_file(shell / "t.csv", "=wide,1,1000,1000\nsquare,256,64,64\nthin,4096,2,16\n");
  const json report = json::parse(shell.output_of("estimate t.csv --json"));
  CHECK(report["layers"][0]["bound"] == "weights");
  CHECK(report["layers"][1]["bound"] == "array");
  CHECK(report["losses"][0]["layer"] == 0);
  CHECK_THAT(report["losses"][0]["reason"].get<std::string>(), contains("bandwidth"));
  int64_t bus_bytes = 0;
  for (const json& layer : report["layers"]) bus_bytes += layer["dram_bytes"].get<int64_t>();
  CHECK(report["dram_bytes"] == bus_bytes);

  const std::string text = shell.output_of("estimate t.csv");
  for (const char* part :
       {"FULLY_CONNECTED square", "inferences/s", "Peak memory", "Mostly because"}) {
    CHECK_THAT(text, contains(part));
  }
  const std::string csv = shell.output_of("estimate t.csv --csv");
  CHECK(std::ranges::count(csv, '\n') == 4);
  CHECK_THAT(csv, contains("0,FULLY_CONNECTED,'=wide,1x1000,"));
  CHECK_THAT(shell.refusal_of("estimate t.csv --report t.csv"), contains("overwrite"));
}

TEST_CASE("the RTL's trace equals the estimate's", "[cli][rtl]") {
  const Shell shell;
  shell.output_of("compile model.tflite --target tiny -o p.sxb");
  shell.output_of("estimate p.sxb --trace estimate.json");
  const auto events_of = [&](const char* file) {
    json events = json::parse(read_text_file(shell / file))["traceEvents"];
    events.erase(0);  // names the source
    return events;
  };
  const json events = events_of("estimate.json");
  const json streams = json::parse(shell.output_of("disasm p.sxb --json"))["segments"][0];
  CHECK(std::ranges::count_if(events, [](const json& event) { return event["ph"] == "X"; }) ==
        std::ssize(streams["weight_fetches"]) + std::ssize(streams["transfers"]) +
            std::ssize(streams["computes"]));

  shell.output_of("run p.sxb --engine rtl -i x.npy -o out --trace rtl.json");
  CHECK(events_of("rtl.json") == events);
  shell.output_of("run p.sxb --engine rtl -i x.npy -o out --trace stalled.json --stalls 1");
  CHECK(events_of("stalled.json") != events);
}

TEST_CASE("the report is one page, in which names stay text", "[cli]") {
  const Shell shell;
  write_long_list(shell);
  shell.output_of("estimate long.yaml --report r.html");
  const std::string page = read_text_file(shell / "r.html");
  CHECK_THAT(page, contains("\\u003c/script>\\u003cimg"));
  CHECK_THAT(page, !contains("<img") && !contains("https:") && !contains(" src=\""));
}

TEST_CASE("a browser draws the report and sorts its table", "[cli][.full]") {
  const Shell shell;
  write_long_list(shell);
  shell.output_of("estimate long.yaml --report r.html");
  write_file(shell / "r.html", read_text_file(shell / "r.html") + R"(<script>
    const table = [...document.querySelectorAll('table')].pop();
    [...table.querySelectorAll('th')].find(head => head.textContent === 'MACs').click();
    [...table.querySelectorAll('th')].find(head => head.textContent === 'MACs').click();
    document.title = [document.querySelectorAll('svg').length, document.images.length,
                      document.querySelector('svg [x=NaN], svg [d*=NaN]') === null, table.rows.length,
                      table.rows[500].querySelector('span').title.length].join(' ');
  </script>)");
  const Finish finish = shell.run_line(
      "chromium --headless --no-sandbox --disable-gpu --disable-background-networking "
      "--user-data-dir=profile --dump-dom r.html");
  REQUIRE(finish.status == 0);
  CHECK_THAT(finish.out.substr(0, 1000),
             contains(fmt::format("<title>4 0 true 501 {}</title>",
                                  std::string_view(kHostileName).size())));
}

TEST_CASE("every report says when a target does not fit its part", "[cli]") {
  const Shell shell;
  const std::string too_big = " model.tflite --set part=xc7z020";
  const std::string why = "does not fit its part, the xc7z020: it needs 353 DSPs of 220";
  CHECK_THAT(shell.output_of("compile -o p.sxb" + too_big), contains(why));
  CHECK_THAT(shell.output_of("estimate --report r.html" + too_big), contains(why));
  CHECK_THAT(read_text_file(shell / "r.html"), contains(why));
  CHECK_THAT(shell.run("estimate --csv" + too_big).err, contains(why));

  const auto fits = [&](const std::string& arguments) {
    return nlohmann::json::parse(shell.output_of("estimate --json " + arguments))["fits"];
  };
  CHECK(fits(too_big) == false);
  CHECK(fits("model.tflite --set part=my-asic").is_null());
  for (const std::string& preset : preset_names()) {
    CHECK(fits("model.tflite --target " + preset) == true);
  }
}

TEST_CASE("a rate counts images, and not batches", "[cli]") {
  const Shell shell;
  write_file(shell / "matrix.csv", "Layer, M, N, K\nprojection, 64, 32, 16\n");
  for (const auto& [model, batch] : {std::pair<std::string, int>("model.tflite --cut-at 18", 1),
                                     {"model.tflite --cut-at 18 --shape 4,32,32,1", 4},
                                     {"matrix.csv", 1}}) {
    const auto report = nlohmann::json::parse(shell.output_of("estimate --json " + model));
    CHECK(report["inferences_per_second"] == 1000 * batch / report["milliseconds"].get<double>());
  }
  CHECK_THAT(shell.output_of("estimate model.tflite --shape 4,32,32,1"),
             contains("for a batch of 4"));
}

}  // namespace systolix
