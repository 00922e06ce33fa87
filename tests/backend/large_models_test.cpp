// Models with so many parts that a step whose time grew with their square would take many minutes.
// CTest stops tests tagged [.large] long before that. bench/compile_time.py measures the growth.
#include <algorithm>
#include <numeric>
#include <random>

#include "api/compile.h"
#include "core/isa/target_file.h"
#include "scheduler/planning/allocator.h"
#include "scheduler/planning/room.h"
#include "sim/timing/profile.h"
#include "tests/support/test.h"

namespace systolix {
namespace {

constexpr int32_t kParts = 30'000;
constexpr int32_t kChannels = 16;

// Tensors are rows of a few bytes, so that all of them fit on chip at once.
class Model {
 public:
  TensorId input(int32_t rows = 1) {
    graph_.inputs.emplace_back().tensor = tensor(rows);
    return graph_.inputs.back().tensor;
  }

  TensorId add(OpKind kind, std::vector<TensorId> inputs, int32_t rows = 1, Options options = {}) {
    return add_many(kind, std::move(inputs), 1, rows, std::move(options)).front();
  }

  std::vector<TensorId> rows_of_input() {
    return add_many(OpKind::kSplit, {input(kParts)}, kParts, 1, Axis{0});
  }

  Program compiled(const std::vector<TensorId>& outputs,
                   const std::string& lanes = "wide_lanes=true") {
    for (const TensorId id : outputs) graph_.outputs.emplace_back().tensor = id;
    return compile(graph_, load_target("default", {"on_chip_kib=8192", lanes}));
  }

 private:
  // SOFTMAX asks for this quantization.
  TensorId tensor(int32_t rows) {
    return graph_.add_tensor({"", DataType::kInt8, {rows, kChannels}, {{1.0F / 256}, {-128}}, {}});
  }

  std::vector<TensorId> add_many(OpKind kind, std::vector<TensorId> inputs, int32_t count,
                                 int32_t rows, Options options) {
    std::vector<TensorId> outputs(count);
    for (TensorId& id : outputs) id = tensor(rows);
    const auto origin = static_cast<int32_t>(graph_.operators.size());
    graph_.operators.push_back({kind, std::move(inputs), outputs, std::move(options), {}, origin});
    return outputs;
  }

  Graph graph_;
};

}  // namespace

TEST_CASE("a model with very many live branches compiles, and is profiled", "[backend][.large]") {
  Model model;
  const TensorId shared = model.input();
  std::vector<TensorId> branches(kParts);
  for (TensorId& id : branches) id = model.add(OpKind::kMul, {shared, model.input()});
  TensorId result = shared;
  for (const TensorId id : branches) result = model.add(OpKind::kMaximum, {result, id});
  const Program program = model.compiled({result});
  CHECK(program.layers.size() == size_t{2} * kParts);
  CHECK(profile(program, estimate(program)).peak_on_chip_bytes >= int64_t{kParts} * kChannels);
}

TEST_CASE("very many parts of a split are joined again in one operator", "[backend][.large]") {
  Model model;
  std::vector<TensorId> rows = model.rows_of_input();
  std::ranges::reverse(rows);
  const TensorId joined = model.add(OpKind::kConcatenation, rows, kParts, Axis{0});
  CHECK(model.compiled({joined}).layers.size() == 1);
}

TEST_CASE("a recurrence that is unrolled very many times compiles", "[backend][.large]") {
  Model model;
  std::vector<TensorId> states{model.input()};
  for (const TensorId step : model.rows_of_input()) {
    states.push_back(model.add(OpKind::kMul, {states.back(), step}));
  }
  CHECK(model.compiled(states).layers.size() == kParts);
}

TEST_CASE("a model with very many segments compiles", "[backend][.large]") {
  Model model;
  TensorId x = model.input();
  for (int32_t i = 0; i < kParts; ++i) {
    const TensorId chances = model.add(OpKind::kSoftmax, {x}, 1, SoftmaxOptions{});
    x = model.add(OpKind::kMul, {x, chances});
  }
  CHECK(model.compiled({x}, "wide_lanes=false").segments().size() == kParts);
}

TEST_CASE("very many allocations that are alive together are stacked", "[scheduler][.large]") {
  constexpr int64_t kCount = 50'000;
  std::vector<int64_t> deaths(kCount);
  std::iota(deaths.begin(), deaths.end(), kCount);
  std::ranges::shuffle(deaths, std::mt19937(1));
  std::vector<Allocation> allocations(kCount);
  for (int64_t i = 0; i < kCount; ++i) allocations[i] = {8, {i, deaths[i]}};
  CHECK(allocate(allocations).back() == 8 * (kCount - 1));
}

TEST_CASE("very many cascades find their places among very many gaps", "[scheduler][.large]") {
  constexpr int64_t kCount = 200'000, kHalf = 16 * kCount;
  const Hardware hardware{.scratchpad_bytes = 2 * kHalf, .bank_bytes = kHalf / 2};
  // Gaps that are too short lie on both sides of the only long one.
  Room room{Gaps({kHalf - 512, kHalf + 512})};
  for (int64_t i = 0; i < kCount; ++i) room.free.release({32 * i, 32 * i + 8});
  RoomHistory history(hardware);
  int64_t placed = 0;
  for (int64_t i = 0; i < kCount; ++i) {
    const Areas at = history.place({.loaded = 128, .rolling = 128}, room, {});
    if (std::max(std::abs(at.loaded - kHalf), std::abs(at.rolling - kHalf)) <= 512) ++placed;
  }
  CHECK(placed == kCount);
}

}  // namespace systolix
