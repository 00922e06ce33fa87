#include <atomic>

#include "api/systolix.h"
#include "core/support/parallel.h"
#include "tests/support/test.h"

namespace systolix {
namespace {

// It ends before SOFTMAX, which would hide most differences.
Graph example() {
  return import_model(SYSTOLIX_SOURCE_DIR "/examples/shapes/shapes.tflite", {{}, {"17"}});
}

Feed random_feed(const Session& session, size_t samples) {
  return {"noise", samples, [&](size_t i) { return random_inputs(session.inputs(), i)[0]; }};
}

}  // namespace

TEST_CASE("a batch stacks what its samples give alone", "[api]") {
  constexpr size_t kSamples = 9;
  const Session reference(example());
  const Session session(compile(example(), load_target("tiny")));
  const Feed feed = random_feed(session, kSamples);
  double share = 0;
  const Value stack =
      session.run_batch({&feed, 1}, [&](double done) { share = std::max(share, done); }).outputs[0];
  CHECK(share > 0.999);
  REQUIRE(stack.shape == Shape{kSamples, 48});
  for (size_t i = 0; i < kSamples; ++i) {
    CHECK(stack.bytes.slice(48 * i, 48) == reference.run(std::array{feed.at(i)}).outputs[0].bytes);
  }
}

TEST_CASE("a listener that throws ends a batch", "[api]") {
  const Session session(example());
  const Feed feed = random_feed(session, 100'000);
  int calls = 0;
  const auto stop = [&](double /*share*/) { fail("stopped", "in call {}", ++calls); };
  CHECK(error_of([&] { session.run_batch({&feed, 1}, stop); }).code() == "stopped");
  CHECK(calls == 1);
}

TEST_CASE("a value with too few bytes for its shape is refused", "[api]") {
  const std::array inputs{Value{DataType::kInt8, {1, 32, 32, 1}, Bytes(std::vector<int8_t>(5))}};
  CHECK_THAT(error_of([&] { Session(example()).run(inputs); }).what(), contains("has 5 bytes"));
}

TEST_CASE("parallel work reports its first failure, after all the work before it", "[api]") {
  std::atomic<int> done = 0;
  const auto work = [&](size_t i) {
    if (i >= 500) fail("failed", "item {}", i);
    ++done;
  };
  CHECK(error_of([&] { for_each_in_parallel(1000, work, 4); }).what() == std::string("item 500"));
  CHECK(done == 500);
}

}  // namespace systolix
