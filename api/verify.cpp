#include "api/verify.h"

#include <algorithm>
#include <climits>

#include "api/compile.h"
#include "core/ir/graph_format.h"
#include "core/support/error.h"
#include "core/support/file.h"
#include "frontend/load.h"
#include "verify/random/graph.h"
#include "verify/random/target.h"

namespace systolix {
namespace {

VerifySettings settings_of(const VerifyOptions& options, uint32_t seed, const WaveOptions& waves) {
  VerifySettings settings;
  settings.engine = options.engine.engine;
  settings.rtl = options.engine.rtl_options();
  settings.checks_cycles = options.check_cycles;
  RtlOptions& rtl = settings.rtl;
  if (settings.engine == Engine::kIsa && options.check_cycles) {
    fail("usage", "VerifyOptions::check_cycles needs EngineChoice::engine rtl or systemc");
  }
  if (settings.engine == Engine::kIsa && !waves.file.empty()) {
    fail("usage", "WaveOptions::file needs EngineChoice::engine rtl or systemc");
  }
  if (options.check_cycles && rtl.stall_seed != 0) {
    fail("usage", "VerifyOptions::check_cycles cannot go with random stalls, which add cycles");
  }
  if (rtl.state_seed == 0) rtl.state_seed = static_cast<int>(seed % INT_MAX) + 1;
  if (!waves.file.empty()) rtl.trace = waves.file;
  return settings;
}

WaveWindow window_of(const WaveOptions& waves, const Program& program) {
  WaveWindow window;
  if (waves.cycles) std::tie(window.first_cycle, window.last_cycle) = *waves.cycles;
  if (!waves.layer) return window;
  const auto layer = std::ranges::find_if(program.layers, [&](const LayerInfo& each) {
    return std::ranges::count(each.operators, *waves.layer, &ModelOperator::index) > 0;
  });
  if (layer == program.layers.end()) {
    fail("usage", "WaveOptions::layer {}: no layer has that operator; an estimate lists the layers",
         *waves.layer);
  }
  window.layer = static_cast<int>(layer - program.layers.begin());
  return window;
}

TargetChoice target_for(uint32_t seed, const RandomOptions& random, const VerifyOptions& options) {
  TargetChoice target = options.target;
  if (!random.vary_target) return target;
  const auto settings = std::back_inserter(target.settings);
  std::ranges::move(random_memory(seed), settings);
  // On the RTL, other hardware would need a new simulator for every graph.
  if (options.engine.engine == Engine::kIsa) std::ranges::move(random_hardware(seed), settings);
  return target;
}

// Every random graph is valid, so even a refusal is the compiler's fault.
Verification verify_random_graph(const Graph& graph, uint32_t seed, const Target& target,
                                 const VerifySettings& settings) {
  Program program;
  try {
    program = compile_and_reload(graph, target);
  } catch (const Error& error) {
    Verification refused;
    refused.fault = {Fault::Culprit::kCompiler, error.code(), error.what()};
    return refused;
  }
  return verify_program(graph, program, random_inputs(graph, seed), settings);
}

}  // namespace

ModelReport verify_model(const Graph& graph, const std::optional<std::vector<Value>>& inputs,
                         const VerifyOptions& options, const WaveOptions& waves) {
  VerifySettings settings = settings_of(options, options.seed, waves);
  const Program program = compile_and_reload(graph, options.target.load());
  settings.waves = window_of(waves, program);
  settings.progress = options.progress;
  Verification verification = verify_program(
      graph, program, inputs ? *inputs : random_inputs(graph, options.seed), settings);
  return {
      "", {program, verification.cycles}, std::move(verification), settings.rtl.stall_seed != 0};
}

RandomReport verify_random(const RandomOptions& random, const VerifyOptions& options) {
  const auto file_of = [&](uint32_t seed) {
    return random.folder / fmt::format("failure_{}{}", seed, kGraphExtension);
  };
  check_outputs({.files = {{file_of(options.seed), {}}}});

  RandomReport report{options.engine.engine,
                      settings_of(options, options.seed, {}).rtl.stall_seed != 0};
  const auto verify = [&](const Graph& graph, uint32_t seed) {
    return verify_random_graph(graph, seed, target_for(seed, random, options).load(),
                               settings_of(options, seed, {}));
  };
  // Each is saved at once, so that it outlasts a campaign that is interrupted.
  const auto save_failure = [&](uint32_t seed, const Graph& shrunk, const Fault& fault) {
    write_file(file_of(seed), serialize_graph(shrunk));
    report.failures.push_back({seed, target_for(seed, random, options).settings, fault,
                               file_of(seed), to_string(shrunk)});
  };
  report.totals = run_campaign({options.seed, random.graphs, random.shard, random.keep_going,
                                verify, save_failure, options.progress});
  return report;
}

}  // namespace systolix
