// Random models as TensorFlow's converter makes them, against its reference kernels.
#include "api/compile.h"
#include "core/isa/target_file.h"
#include "runtime/reference.h"
#include "tests/support/engines.h"
#include "tests/support/fixtures.h"
#include "tests/support/test.h"
#include "verify/random/target.h"

namespace systolix {
namespace {

void check(const Fixture& model, const Target& target) {
  const Graph graph = model.import();
  model.check(run_reference(graph, model.inputs));
  model.check(run_checked_on_isa(graph, compile(graph, target), model.inputs));
}

TEST_CASE("converted random models equal TFLite on the reference and isa engines", "[backend]") {
  const std::vector<Fixture> models = converted_fixtures();
  REQUIRE_FALSE(models.empty());
  for (uint32_t seed = 0; const Fixture& model : models) {
    CAPTURE(model.name, seed);
    CHECK_NOTHROW(check(model, load_target("default", random_hardware(seed++))));
  }
}

}  // namespace
}  // namespace systolix
