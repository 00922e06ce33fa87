#include "verify/bands.h"

#include <map>
#include <set>

#include "frontend/synthetic/synthetic.h"
#include "kernels/evaluate.h"
#include "tests/support/fixtures.h"
#include "tests/support/test.h"
#include "verify/random/graph.h"

namespace systolix {
namespace {

using Results = std::map<TensorId, std::vector<uint8_t>>;

// Holds every result in bands to the whole one. Adds the kinds of operator that were cut to `cut`.
void check_bands(const Graph& graph, const std::vector<Value>& inputs, int64_t band_bytes,
                 std::set<OpKind>& cut) {
  Results whole;
  const std::vector<Value> outputs =
      evaluate_graph(graph, inputs, [&](const Operator&, TensorId id, const Value& value) {
        whole[id].assign(value.bytes.begin(), value.bytes.end());
      });

  const std::vector<TensorUse> uses = find_uses(graph);
  Results joined;
  bool is_in_order = true;
  const auto join = [&](const Band& band) {
    std::vector<uint8_t>& bytes = joined[band.tensor];
    is_in_order = is_in_order && band.offset == std::ssize(bytes);
    bytes.insert(bytes.end(), band.bytes.begin(), band.bytes.end());
    if (band.offset > 0) cut.insert(graph.operators[uses[band.tensor].producer.value()].kind);
  };
  CAPTURE(band_bytes);
  CHECK((evaluate_in_bands(graph, inputs, join, band_bytes) == outputs));
  CHECK(is_in_order);
  CHECK((joined == whole));
}

void check_were_cut(const std::set<OpKind>& cut, const std::vector<OpKind>& kinds) {
  for (const OpKind kind : kinds) {
    CAPTURE(name_of(kind));
    CHECK(cut.contains(kind));
  }
}

TEST_CASE("random graphs give the same bytes in bands as whole", "[verify][random]") {
  std::set<OpKind> cut;
  for (uint32_t seed = 0; seed < 600; ++seed) {
    CAPTURE(seed);
    const Graph graph = random_graph(seed);
    check_bands(graph, random_inputs(graph, seed), int64_t{1} << (seed % 11), cut);
  }
  check_were_cut(
      cut, {OpKind::kConv2d, OpKind::kDepthwiseConv2d, OpKind::kTransposeConv, OpKind::kMaxPool2d,
            OpKind::kAveragePool2d, OpKind::kAdd, OpKind::kPrelu, OpKind::kConcatenation,
            OpKind::kPad, OpKind::kSpaceToDepth, OpKind::kDepthToSpace, OpKind::kResizeBilinear,
            OpKind::kResizeNearestNeighbor});
}

TEST_CASE("models of every operator give the same bytes in bands as whole", "[verify]") {
  std::set<OpKind> cut;
  for (const std::vector<Fixture>& models : {fixtures(), converted_fixtures()}) {
    for (const Fixture& model : models) {
      CAPTURE(model.name);
      for (const int64_t band_bytes : {1, 100}) {
        check_bands(model.import(), model.inputs, band_bytes, cut);
      }
    }
  }
  check_were_cut(cut, {OpKind::kDequantize, OpKind::kSoftmax, OpKind::kPadV2, OpKind::kL2Pool2d});
}

TEST_CASE("the bands of a deep chain are small, and stay close together", "[verify]") {
  constexpr int kLayers = 20;
  constexpr int64_t kRowBytes = 4 * 4;
  std::string text = "input: [1, 400, 4, 4]\nlayers:\n";
  for (int i = 0; i < kLayers; ++i) text += "  - {type: conv, filters: 4, kernel: 3}\n";
  Graph graph = read_layer_list(text, "deep.yaml");
  // Shape arithmetic in the middle does not break the chain.
  const TensorId shape = graph.add_tensor({"shape", DataType::kInt32, {4}, {}, {}});
  const TensorId first = graph.operators[0].outputs[0];
  graph.operators.insert(graph.operators.begin() + 1, {OpKind::kShape, {first}, {shape}, {}});

  int64_t largest_band = 0;
  int64_t lead = 0;  // of the first layer over the last
  int64_t longest_lead = 0;
  const auto measure = [&](const Band& band) {
    largest_band = std::max(largest_band, band.interval().size());
    if (band.tensor == first) lead += band.interval().size();
    if (band.tensor == graph.outputs[0].tensor) lead -= band.interval().size();
    longest_lead = std::max(longest_lead, lead);
  };
  evaluate_in_bands(graph, random_inputs(graph, 0), measure, 4 * kRowBytes);
  CHECK(largest_band == 4 * kRowBytes);
  CHECK(longest_lead <= (kLayers + 4) * kRowBytes);
}

}  // namespace
}  // namespace systolix
