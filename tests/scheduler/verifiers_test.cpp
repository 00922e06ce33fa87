// Each invariant of the scheduler's IRs, broken on purpose.
#include "scheduler/verifiers/verifiers.h"

#include "core/isa/target_file.h"
#include "scheduler/text/text.h"
#include "tests/support/ir_text.h"
#include "tests/support/test.h"

namespace systolix {
namespace {

// A convolution and a copy fill the two halves of buffer 1, which a pool then reads.
constexpr std::string_view kConcatenation = R"(
buffer id=0 bytes=16 region=inputs exposed
buffer id=1 bytes=32
buffer id=2 bytes=32 region=outputs exposed
convolution
  read buffer=0 extent=2,2,4
  weights bytes=16
  write buffer=1 extent=2,2,4 stride=16,8,1
elementwise
  read buffer=0 extent=2,2,4
  term op=add
  write buffer=1 offset=4 extent=2,2,4 stride=16,8,1
pool takes=maximum
  read buffer=1 extent=2,2,8
  write buffer=2 extent=2,2,8
)";

// On the tiny target, the two convolutions run in stripes. Buffer 1 rolls, and 2 and 3 stay.
constexpr std::string_view kStriped = R"(
buffer id=0 bytes=36864 region=inputs exposed
buffer id=1 bytes=36864
buffer id=2 bytes=576
buffer id=3 bytes=576
buffer id=4 bytes=576 region=outputs exposed
convolution
  read buffer=0 extent=96,96,4
  weights bytes=16
  write buffer=1 extent=96,96,4
convolution kernel=9,1 strides=8,8
  read buffer=1 extent=96,96,4
  weights bytes=144
  write buffer=2 extent=12,12,4
pool takes=maximum
  read buffer=2 extent=12,12,4
  write buffer=3 extent=12,12,4
pool takes=maximum
  read buffer=3 extent=12,12,4
  write buffer=4 extent=12,12,4
)";

// Buffers 1 to 3 have homes in the scratch region, and 3 takes over that of 1.
constexpr std::string_view kSharedHomes = R"(
buffer id=0 bytes=64 region=inputs exposed
buffer id=1 bytes=64 exposed
buffer id=2 bytes=64 exposed
buffer id=3 bytes=64 exposed
pool takes=maximum
  read buffer=0 extent=4,4,4
  write buffer=1 extent=4,4,4
pool takes=maximum
  read buffer=1 extent=4,4,4
  write buffer=2 extent=4,4,4
pool takes=maximum
  read buffer=2 extent=4,4,4
  write buffer=3 extent=4,4,4
)";

// A layer whose nests have a fault.
class FaultyLayer final : public Layer {
 public:
  FaultyLayer(std::unique_ptr<Layer> sound, void (*plant)(Nest&))
      : sound_(std::move(sound)), plant_(plant) {
    inputs = sound_->inputs;
    output = sound_->output;
    stage = sound_->stage;
  }

  std::string_view mapping() const override { return sound_->mapping(); }
  bool fits_views() const override { return sound_->fits_views(); }
  Span input_span(size_t operand, int axis, Span outputs, Span tap_span) const override {
    return sound_->input_span(operand, axis, outputs, tap_span);
  }
  std::vector<Nest> nests(const Chunk& chunk, std::span<const Placed> sources,
                          const Placed& destination, const Target& target) const override {
    std::vector<Nest> nests = sound_->nests(chunk, sources, destination, target);
    plant_(nests.front());
    return nests;
  }

 private:
  std::unique_ptr<Layer> sound_;
  void (*plant_)(Nest&);
};

void plant_in_last_layer(Schedule& schedule, void (*plant)(Nest&)) {
  std::unique_ptr<Layer>& layer = schedule.network.layers.back();
  layer = std::make_unique<FaultyLayer>(std::move(layer), plant);
}

template <typename Ir>
using Faults = std::vector<std::pair<std::string, void (*)(Ir&)>>;

// Each fault is planted in a fresh copy, which passes until then.
template <typename Ir>
void check_faults(const std::function<Ir()>& make, const std::function<void(const Ir&)>& check,
                  const Faults<Ir>& faults) {
  for (const auto& [complaint, plant] : faults) {
    Ir ir = make();
    check(ir);
    plant(ir);
    CHECK_THAT(error_of([&] { check(ir); }).what(), contains(complaint));
  }
}

CascadePlan& first_cascade(Schedule& schedule) { return schedule.segments[0].cascades[0]; }

Span& first_move(Schedule& schedule) {
  std::vector<Roll::Stripe>& stripes = first_cascade(schedule).rolls[0].stripes;
  const auto moves =
      std::ranges::find_if(stripes, [](const Roll::Stripe& each) { return each.moved.count > 0; });
  REQUIRE(moves != stripes.end());
  return moves->moved;
}

}  // namespace

TEST_CASE("the verifier of layers finds each kind of fault", "[scheduler]") {
  check_faults<Network>(
      [] { return parse_network(kConcatenation); }, [](const Network& n) { verify(n); },
      {{"names buffer 9", [](Network& n) { n.layers[0]->inputs[0].buffer = 9; }},
       {"lies outside its buffer", [](Network& n) { n.layers[1]->output.offset = 5; }},
       {"writes to the inputs", [](Network& n) { n.buffers[2].region = isa::Region::kInputs; }},
       {"is not exposed", [](Network& n) { n.buffers[2].is_exposed = false; }},
       {"its constant do not match", [](Network& n) { n.buffers[1].constant = Bytes(); }},
       {"do not fit its views", [](Network& n) { n.layers[0]->inputs[0].extent[kC] = 3; }},
       {"do not fit its views", [](Network& n) { n.layers[1]->inputs.clear(); }},
       {"3 biases", [](Network& n) { n.layers[0]->stage.biases.resize(3); }},
       {"the piece of layer 0", [](Network& n) { n.layers[0]->piece = ModelPiece{}; }},
       {"cannot run in turn 0", [](Network& n) { n.layers[0]->turn = 0; }},
       {"has no report", [](Network& n) { n.reports.clear(); }},
       {"reads buffer 1 before", [](Network& n) { std::swap(n.layers[1], n.layers[2]); }},
       {"a second time", [](Network& n) { n.layers[1]->output.offset = 3; }},
       {"buffer 2 are never written", [](Network& n) { n.buffers[2].bytes = 33; }}});
}

TEST_CASE("the verifier of plans finds each kind of fault", "[scheduler]") {
  const Target target = load_target("tiny");
  check_faults<Schedule>(
      [&] {
        Schedule schedule = schedule_of(kStriped, target);
        REQUIRE(first_cascade(schedule).rolls.size() == 1);
        REQUIRE(schedule.segments[0].residents.size() == 2);
        return schedule;
      },
      [&](const Schedule& s) { verify(s, {}, target.hardware); },
      {{"the network's segments", [](Schedule& s) { s.segments.clear(); }},
       {"is in no cascade", [](Schedule& s) { s.segments[0].cascades.pop_back(); }},
       {"does not follow", [](Schedule& s) { std::ranges::reverse(s.segments[0].cascades); }},
       {"lacks a plan", [](Schedule& s) { first_cascade(s).plans.pop_back(); }},
       {"lacks a slot", [](Schedule& s) { first_cascade(s).plans[0].slots.pop_back(); }},
       {"buffer 0 is too small",
        [](Schedule& s) { first_cascade(s).plans[0].slots[0].bytes /= 2; }},
       {"buffer 4 is too small",
        [](Schedule& s) { s.segments[0].cascades.back().plans[0].slots[1].bytes /= 2; }},
       {"does not move the rows", [](Schedule& s) { --first_move(s).count; }},
       {"does not move the rows", [](Schedule& s) { --first_move(s).begin; }},
       {"does not move the rows",
        [](Schedule& s) {
          first_cascade(s).rolls[0].stripes[0].moved = {1, 1};
        }},
       {"do not cover it", [](Schedule& s) { --first_cascade(s).plans[0].taps[kC][0].count; }},
       {"not cut into the stripes",
        [](Schedule& s) {
          first_cascade(s).plans[0].outputs[kX] = {{0, 90}, {90, 6}};
        }},
       {"buffer 3 is not where", [](Schedule& s) { s.segments[0].residents.erase(3); }},
       {"cannot roll", [](Schedule& s) { s.network.buffers[1].is_exposed = true; }},
       {"does not hold rows", [](Schedule& s) { --first_cascade(s).rolls[0].rows; }},
       {"rows that layer 0 has not made",
        [](Schedule& s) {
          std::vector<Span>& stripes = first_cascade(s).plans[0].outputs[kY];
          stripes[1] = {stripes[1].begin - 1, stripes[1].count + 1};
          --stripes[0].count;
          first_cascade(s).rolls[0].rows = 96;
          for (Roll::Stripe& stripe : first_cascade(s).rolls[0].stripes) stripe.first_row = 0;
        }},
       {"outside its segment", [](Schedule& s) { s.network.buffers[3].is_exposed = true; }},
       {"resident buffer 3 overlaps resident buffer 2",
        [](Schedule& s) { s.segments[0].residents[3] = s.segments[0].residents[2] + 575; }},
       {"overlaps",
        [](Schedule& s) {
          first_cascade(s).addresses.loaded = first_cascade(s).addresses.rolling;
        }},
       {"outside the scratchpad", [](Schedule& s) { s.segments[0].residents[3] = 1 << 20; }},
       {"buffer 5 is exposed, but has no home",
        [](Schedule& s) {
          s.network.buffers[s.network.add_buffer(1)].is_exposed = true;
          s.homes.emplace_back();
        }},
       {"outside the outputs region", [](Schedule& s) { s.homes[4] = 64; }}});
}

TEST_CASE("homes overlap only if no layer and no host step needs both", "[scheduler]") {
  const Target target = load_target("tiny");
  Graph graph;
  graph.operators.emplace_back().inputs = {0};
  check_faults<Schedule>(
      [&] { return schedule_of(kSharedHomes, target); },
      [&](const Schedule& s) { verify(s, graph, target.hardware); },
      {{"buffer 2 overlaps buffer 1 in the scratch", [](Schedule& s) { s.homes[2] = s.homes[1]; }},
       {"buffer 3 overlaps buffer 1 in the scratch", [](Schedule& s) {
          s.network.operators = {{}, {}, {0}};  // the host reads buffer 1 after all the layers
          s.network.tensor_buffers = {1};
        }}});
}

TEST_CASE("the verifier of operations finds each kind of fault", "[scheduler]") {
  const Target target = load_target("tiny");
  check_faults<Schedule>(
      [&] { return schedule_of(kStriped, target); },
      [&](const Schedule& s) {
        verify(Operations{s, target});
      },
      {{"a chunk of layer 2 lies outside", [](Schedule& s) { s.segments[0].residents[3] = -1; }},
       {"a store of layer 3 lies outside", [](Schedule& s) { s.homes[4] = 64; }},
       {"writes outside its chunk",
        [](Schedule& s) { plant_in_last_layer(s, [](Nest& nest) { --nest.destination; }); }},
       {"reads outside its inputs",
        [](Schedule& s) { plant_in_last_layer(s, [](Nest& nest) { --nest.sweeps[0].source; }); }},
       {"reads outside its inputs",
        [](Schedule& s) {
          plant_in_last_layer(s, [](Nest& nest) { nest.sweeps[0].source += 4; });
        }},
       {"its layer's table",
        [](Schedule& s) { plant_in_last_layer(s, [](Nest& nest) { nest.finish.lookup = true; }); }},
       {"sums that none began",
        [](Schedule& s) {
          plant_in_last_layer(s, [](Nest& nest) {
            nest.init = isa::Init::kKeep;
            nest.count_y = 1;  // so that the accumulators could hold them
          });
        }},
       {"but its chunks make 0", [](Schedule& s) { s.segments[0].cascades.pop_back(); }},
       {"but its nests write 0",
        [](Schedule& s) { s.segments[0].cascades.back().plans[0].taps[kY].clear(); }}});
}

TEST_CASE("the verifier of loop nests finds each kind of fault", "[scheduler]") {
  const Hardware hardware = load_target("tiny").hardware;
  check_faults<Nest>([] { return Nest{.sweeps = {Sweep{}}, .shared_scaling = {}, .finish = {}}; },
                     [&](const Nest& nest) { verify(nest, hardware); },
                     {{"no work", [](Nest& nest) { nest.sweeps.clear(); }},
                      {"5 lanes", [](Nest& nest) { nest.lanes = 5; }},
                      {"no taps", [](Nest& nest) { nest.sweeps[0].x.taps = 0; }},
                      {"the line buffers", [](Nest& nest) { nest.sweeps[0].y.lead = 1; }},
                      {"the accumulators hold", [](Nest& nest) {
                         nest.finishes = false;
                         nest.count_x = 100000;
                       }}});
}

}  // namespace systolix
