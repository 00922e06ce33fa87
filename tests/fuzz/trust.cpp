#include "tests/fuzz/trust.h"

#include <algorithm>
#include <random>
#include <unordered_set>

#include "api/compile.h"
#include "core/ir/graph_format.h"
#include "core/isa/target_file.h"
#include "core/program/assembly.h"
#include "core/support/error.h"
#include "runtime/reference.h"
#include "runtime/runner.h"
#include "sim/isa/device.h"
#include "sim/timing/profile.h"

namespace systolix {
namespace {

constexpr double kMaxBytes = 1 << 16;
constexpr double kMaxSteps = 1 << 14;

// Sums are doubles, which cannot overflow.
bool is_small(const Graph& graph) {
  double bytes = 0;
  double macs = 0;
  for (const Tensor& tensor : graph.tensors) bytes += static_cast<double>(tensor.byte_size());
  if (bytes > kMaxBytes) return false;
  for (const Operator& op : graph.operators) macs += static_cast<double>(mac_count(graph, op));
  return macs <= 16 * kMaxSteps;
}

bool is_small(const Program& program, const Segment& segment) {
  const Streams streams = decode_streams(program, segment);
  double bytes = 0;
  double steps = 0;
  for (const isa::WeightFetch& op : streams.weights) bytes += op.length;
  for (const isa::Transfer& op : streams.transfers) bytes += 1.0 * op.length * op.rows * op.planes;
  for (const isa::Compute& op : streams.computes) {
    steps += 1.0 * op.groups * op.taps_y * op.taps_x * op.count_y * op.count_x;
  }
  for (const Probe& probe : segment.probes) {
    bytes += static_cast<double>(element_count(probe.shape));
  }
  return bytes <= kMaxBytes && steps <= kMaxSteps;
}

bool is_small(const Program& /*program*/, const HostStep& step) { return is_small(step.graph); }

bool is_small(const Program& program) {
  const int64_t bytes = program.scratch_bytes + program.input_bytes + program.output_bytes;
  return static_cast<double>(bytes) <= kMaxBytes &&
         std::ranges::all_of(program.steps, [&](const Step& step) {
           return std::visit([&](const auto& each) { return is_small(program, each); }, step);
         });
}

// Most mutations that a reader accepts change only a name or a weight, and compiling is slow.
bool is_new(Graph graph) {
  static std::unordered_set<size_t> seen;
  for (Tensor& tensor : graph.tensors) {
    tensor.name.clear();
    if (is_8bit(tensor.type)) tensor.constant.reset();
  }
  for (Port& port : graph.inputs) port.signature_name.clear();
  for (Port& port : graph.outputs) port.signature_name.clear();
  const std::vector<uint8_t> bytes = serialize_graph(graph);
  return seen.insert(std::hash<std::string>()({bytes.begin(), bytes.end()})).second;
}

Value noise(DataType type, const Shape& shape) {
  std::minstd_rand random;  // NOLINT(cert-msc*): a finding must repeat
  std::vector<uint8_t> bytes(element_count(shape) * size_of(type));
  for (uint8_t& byte : bytes) byte = random() % (type == DataType::kBool ? 2 : 256);
  return {type, shape, Bytes(std::move(bytes))};
}

}  // namespace

void trust(const Graph& graph) {
  static const Target kTarget = load_target("tiny");
  if (!is_small(graph) || !is_new(graph)) return;
  std::vector<Value> inputs;
  for (const Port& port : graph.inputs) {
    inputs.push_back(noise(graph.tensors[port.tensor].type, graph.tensors[port.tensor].shape));
  }
  const Program program = compile(graph, kTarget);
  const std::vector<Value> expected = run_reference(graph, inputs);
  if (!is_small(program)) return;
  SYSTOLIX_CHECK(run_program(program, *make_isa_device(kTarget), inputs).outputs == expected);
}

void trust(const Program& program) {
  disassemble(program, Listing::kBrief);
  if (!is_small(program)) return;
  std::vector<Value> inputs;
  for (const ProgramTensor& input : program.inputs)
    inputs.push_back(noise(input.type, input.shape));
  // A program that reads well may still hang or fault.
  try {
    profile(program, estimate(program));
  } catch (const RunError&) {
  }
  try {
    TensorCollector collector;
    run_program(program, *make_isa_device(program.target, &collector), inputs);
  } catch (const RunError&) {
  }
}

}  // namespace systolix
