// Each job through the library alone, as docs/cpp.md shows it.
#include "api/spelling.h"
#include "api/systolix.h"
#include "core/support/file.h"
#include "tests/support/fixtures.h"
#include "tests/support/test.h"

namespace systolix {
namespace {

namespace fs = std::filesystem;

const fs::path kExample = SYSTOLIX_SOURCE_DIR "/examples/shapes/shapes.tflite";

TEST_CASE("the library inspects a model, and reports on its program", "[api]") {
  const Inspection inspection = inspect(kExample);
  CHECK(inspection.refusal.empty());
  CHECK(inspection.sites.at(0).back().site == "vector");
  CHECK(inspect(kExample, {}, {"tiny"}).sites.at(0).back().site == "host");

  const Program program = load_or_compile(kExample, {"tiny"});
  CHECK_THAT(to_html(EstimateReport(program), "shapes"),
             contains(fmt::format("\"cycles\":{}", estimate(program).cycles)));
}

TEST_CASE("the library explores targets, and exports the best", "[api]") {
  const std::vector<NamedModel> models{{"shapes", load_graph(kExample)}};
  const Exploration found =
      explore(models, {.vary = {{"array", {"4x4", "8x8"}}}, .fit = "LFE5U-45F"});
  const Target& best = found.points.at(found.best.value()).target;
  CHECK(best.hardware.rows == 4);  // 8x8 has too many multipliers

  const TemporaryFolder folder;
  export_rtl(best, {folder.path()});
  CHECK(read_text_file(folder / "target.yaml") == best_target_yaml(found));
  const Exploration missed = explore(models, {.vary = {{"array", {"4x4"}}}, .max_latency = 1e-6});
  CHECK(error_of([&] { best_target_yaml(missed); }).code() == "no-target");
}

TEST_CASE("the library verifies a model and random graphs", "[api]") {
  const VerifyOptions on_isa{.engine = {Engine::kIsa}, .seed = 7};
  CHECK_FALSE(verify_model(load_graph(kExample), {}, on_isa).verification.fault);
  CHECK(verify_random({.graphs = 5, .shard = {1, 2}}, on_isa).totals.passed ==
        std::vector<uint32_t>{8, 10});
}

TEST_CASE("a campaign shrinks and reports its failures in the order of their seeds", "[api]") {
  std::vector<uint32_t> failed;
  Campaign campaign{.first_seed = 0, .graphs = 12, .verify = {}, .report_failure = {}};
  campaign.verify = [](const Graph&, uint32_t seed) {
    Verification verification;
    verification.checks.emplace_back();
    if (seed % 5 == 4) verification.fault = Fault{Fault::Culprit::kRtl, "mismatch", ""};
    return verification;
  };
  campaign.report_failure = [&](uint32_t seed, const Graph& shrunk, const Fault&) {
    CHECK(shrunk.operators.size() == 1);
    failed.push_back(seed);
  };
  CHECK(run_campaign(campaign).passed == std::vector<uint32_t>{0, 1, 2, 3});
  campaign.keeps_going = true;
  CHECK(run_campaign(campaign).passed.size() == 10);
  CHECK(failed == std::vector<uint32_t>{4, 4, 9});
}

TEST_CASE("an error names an option as its caller spells it", "[api]") {
  const std::string message =
      error_of([] { import_model(unusual_fixture("open_axes").model); }).what();
  CHECK_THAT(message, contains("ImportOptions::shapes") && !contains("--"));
  CHECK_THAT(respell(message, Caller::kCommand), contains("--shape") && !contains("::"));
  CHECK_THAT(respell(message, Caller::kPython), contains("`shape`") && !contains("::"));
}

}  // namespace
}  // namespace systolix
