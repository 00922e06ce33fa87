#include "runtime/reference.h"

#include "tests/support/fixtures.h"
#include "tests/support/public_models.h"
#include "tests/support/test.h"

namespace systolix {

TEST_CASE("the reference equals TFLite on every tensor of the public models", "[sim]") {
  for (const auto& folder : public_model_folders()) {
    const PublicModel model = load_public_model(folder);
    for (const PublicCase& example : model.cases) {
      size_t equal = 0;
      std::string first_difference;
      run_reference(
          model.graph, example.inputs, [&](const Operator& op, TensorId id, const Value& value) {
            if (fingerprint(value) == example.fingerprints.at(id)) {
              ++equal;
            } else if (first_difference.empty()) {
              first_difference = fmt::format("{} (operator {})", name_of(op.kind), op.origin);
            }
          });
      CAPTURE(folder, example.name, first_difference);
      CHECK(equal == example.fingerprints.size());
    }
  }
}

TEST_CASE("the reference equals TFLite on every fixture", "[sim]") {
  for (const Fixture& example : fixtures()) {
    CAPTURE(example.name);
    example.check(run_reference(example.import(), example.inputs));
  }
}

TEST_CASE("LiteRT's results need its rounding", "[sim]") {
  for (const char* name :
       {"FULLY_CONNECTED.litert_rounding/int8/0", "FULLY_CONNECTED.litert_rounding/uint8/1"}) {
    const Fixture example = fixture(name);
    CHECK(run_reference(import_model(example.model), example.inputs) != example.outputs);
  }
}

TEST_CASE("the reference refuses inputs that do not fit", "[sim]") {
  Fixture example = fixture("FULLY_CONNECTED/int8/0");
  const Graph graph = example.import();
  CHECK(error_of([&] { run_reference(graph, {}); }).code() == "bad-input");
  example.inputs[0].type = DataType::kUint8;
  CHECK_THAT(error_of([&] { run_reference(graph, example.inputs); }).what(),
             contains("has type uint8"));
}

}  // namespace systolix
