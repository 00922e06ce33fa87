#include "verify/compare.h"

#include "api/systolix.h"
#include "frontend/synthetic/synthetic.h"
#include "tests/support/test.h"
#include "verify/random/graph.h"

namespace systolix {
namespace {

// Three convolutions, each of which passes through the scratchpad in several pieces.
constexpr const char* kLayers = R"(
input: [1, 40, 40, 4]
layers:
  - {type: conv, filters: 16, kernel: 1}
  - {type: conv, filters: 16, kernel: 3}
  - {type: conv, filters: 4, kernel: 1}
)";

// Stands between an engine and a comparer, and inverts chosen bytes of what passes.
class Spoiler : public TensorWatcher {
 public:
  explicit Spoiler(int64_t band_bytes) : expectation_(graph, program, inputs, band_bytes) {}

  Graph graph = read_layer_list(kLayers, "layers");
  Program program = compile(graph, load_target("tiny"));
  std::vector<Value> inputs = random_inputs(graph, 0);
  std::multimap<TensorId, int64_t> on_chip;
  std::multimap<TensorId, int64_t> in_memory;
  std::optional<TensorId> wholly_wrong;  // on chip
  std::optional<Writer> first_spoiled;

  TensorId result_of(int op) const { return graph.operators.at(op).outputs[0]; }

  Execution run(Engine engine) { return Session(program, engine).watch(inputs, *this); }
  Verdict judge(const Execution& execution) const { return comparer_.judge(program, execution); }

  void see_piece(const Piece& piece) override {
    std::vector<uint8_t> scratchpad(piece.scratchpad.begin(), piece.scratchpad.end());
    if (wholly_wrong == piece.probe.model_index) {
      for (uint8_t& byte : scratchpad) byte ^= 0xFF;
    }
    for (const auto& [id, byte] : on_chip) {
      if (id != piece.probe.model_index) continue;
      for_each_span(piece.probe, [&, wanted = byte](int64_t offset, int64_t start, int64_t length) {
        if (wanted < offset || wanted >= offset + length) return;
        const int64_t address = start + wanted - offset;
        scratchpad[address] ^= 0xFF;
        if (first_spoiled) return;
        first_spoiled = Writer{0, piece.probe.instruction, std::nullopt};
        if (!piece.write_cycles.empty()) first_spoiled->cycle = piece.write_cycles[address];
      });
    }
    comparer_.see_piece({piece.probe, scratchpad, piece.write_cycles});
  }

  void see_whole(TensorId id, const Value& value) override {
    std::vector<uint8_t> bytes(value.bytes.begin(), value.bytes.end());
    for (const auto& [spoiled, byte] : in_memory) {
      if (spoiled == id) bytes[byte] ^= 0xFF;
    }
    comparer_.see_whole(id, {value.type, value.shape, Bytes(std::move(bytes))});
  }

 private:
  Expectation expectation_;
  Comparer comparer_{expectation_};
};

constexpr int64_t byte_at(int y, int x, int channel) { return (y * 40 + x) * 16 + channel; }

// Runs the test with whole tensors, and with bands of one row and of several.
int64_t any_band_bytes() { return GENERATE(kBandBytes, 1, 2000); }

}  // namespace

TEST_CASE("a right run has every tensor compared, and no mismatch", "[verify]") {
  Spoiler spoiler(any_band_bytes());
  REQUIRE(spoiler.program.segments()[0]->probes.size() > 6);
  const Comparison comparison = spoiler.judge(spoiler.run(Engine::kIsa)).comparison;
  CHECK(comparison.compared == 3);
  CHECK(comparison.unseen.empty());
  CHECK_FALSE(comparison.mismatch);
}

TEST_CASE("the earliest wrong tensor of the model is named, and not the first to go wrong",
          "[verify]") {
  Spoiler spoiler(any_band_bytes());
  spoiler.on_chip = {{spoiler.result_of(1), 0},
                     {spoiler.result_of(0), byte_at(39, 39, 15)},
                     {spoiler.result_of(0), byte_at(30, 4, 5)}};
  const Mismatch mismatch = spoiler.judge(spoiler.run(Engine::kIsa)).comparison.mismatch.value();
  CHECK(mismatch.producer == ModelOperator{0, "CONV_2D"});
  CHECK(mismatch.element == Shape{0, 30, 4, 5});
  CHECK(mismatch.actual == -1 - mismatch.expected);
  CHECK(mismatch.wrong_elements == 2);
}

TEST_CASE("the instruction and cycle that wrote the first wrong element are named", "[rtl]") {
  const Engine engine = GENERATE(Engine::kIsa, Engine::kRtl);
  Spoiler spoiler(any_band_bytes());
  spoiler.on_chip = {{spoiler.result_of(1), byte_at(20, 4, 5)},
                     {spoiler.result_of(1), byte_at(39, 0, 0)}};
  const Execution execution = spoiler.run(engine);
  const Writer writer = spoiler.judge(execution).writer.value();
  const Writer spoiled = spoiler.first_spoiled.value();
  CHECK(writer.cycle == spoiled.cycle);
  if (engine == Engine::kIsa) {
    CHECK(writer.instruction == spoiled.instruction);
  } else {
    const std::vector<int64_t>& finishes = execution.recording.segments[0].finishes;
    CHECK(finishes.at(writer.instruction - 1) < writer.cycle.value());
    CHECK(finishes.at(writer.instruction) >= writer.cycle.value());
  }
}

TEST_CASE("an element that is wrong only in external memory has no writer", "[verify]") {
  Spoiler spoiler(any_band_bytes());
  spoiler.in_memory = {{spoiler.result_of(2), 7}};
  spoiler.on_chip = {{spoiler.result_of(2), 8}};
  const Verdict verdict = spoiler.judge(spoiler.run(Engine::kIsa));
  CHECK(verdict.comparison.mismatch.value().element == Shape{0, 0, 1, 3});
  CHECK_FALSE(verdict.writer);
}

TEST_CASE("each element of a wholly wrong tensor is counted once", "[verify]") {
  Spoiler spoiler(any_band_bytes());
  spoiler.wholly_wrong = spoiler.result_of(0);
  const Mismatch mismatch = spoiler.judge(spoiler.run(Engine::kIsa)).comparison.mismatch.value();
  CHECK(mismatch.element == Shape{0, 0, 0, 0});
  CHECK(mismatch.wrong_elements == 40 * 40 * 16);
}

TEST_CASE("outputs are judged as the user gets them", "[verify]") {
  Spoiler spoiler(any_band_bytes());
  Execution execution = spoiler.run(Engine::kIsa);
  Bytes& output = execution.outputs[0].bytes;
  output = Bytes(std::vector<int8_t>(output.size(), 99));
  CHECK(spoiler.judge(execution).comparison.mismatch.value().producer->index == 2);
}

TEST_CASE("any one wrong bit of a large tensor is noticed", "[verify]") {
  const Graph graph =
      read_layer_list("{input: [1, 200, 200, 4], layers: [{type: add, with: input}]}", "layers");
  const std::vector<Value> inputs = random_inputs(graph, 0);
  const Expectation expectation(graph, compile(graph, load_target()), inputs);
  const Value& right = expectation.outputs()[0];
  const Probe whole = probe_of_whole(graph.outputs[0].tensor, right.type, right.shape);
  std::vector<uint8_t> bytes(right.bytes.begin(), right.bytes.end());
  CHECK(expectation.matches({whole, bytes}));
  const size_t at = GENERATE(0, 65'535, 65'536, 159'999);
  bytes.at(at) ^= 1;
  CHECK_FALSE(expectation.matches({whole, bytes}));
  // Nor does a digest overlook right bytes in the wrong order.
  bytes.assign(right.bytes.begin(), right.bytes.end());
  std::ranges::reverse(bytes);
  CHECK_FALSE(expectation.matches({whole, bytes}));
}

TEST_CASE("random graphs match digests that were taken in bands", "[verify]") {
  for (uint32_t seed = 0; seed < 100; ++seed) {
    CAPTURE(seed);
    const Graph graph = random_graph(seed);
    const Program program = compile(graph, load_target("tiny"));
    const std::vector<Value> inputs = random_inputs(graph, seed);
    const Expectation expectation(graph, program, inputs, 1 + seed * 3);
    Comparer comparer(expectation);
    const Execution execution = Session(program, Engine::kIsa).watch(inputs, comparer);
    CHECK_FALSE(comparer.judge(program, execution).comparison.mismatch);
  }
}

}  // namespace systolix
