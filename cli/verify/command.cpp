#include <atomic>

#include "api/compile.h"
#include "api/samples/inputs.h"
#include "cli/commands.h"
#include "cli/load.h"
#include "cli/progress_bar.h"
#include "cli/reports.h"
#include "cli/verify/arguments.h"
#include "cli/verify/reports.h"
#include "core/ir/graph_format.h"
#include "core/support/arithmetic.h"
#include "core/support/error.h"
#include "core/support/file.h"
#include "core/support/parallel.h"
#include "verify/random/graph.h"
#include "verify/random/target.h"
#include "verify/shrink.h"

namespace systolix::cli {
namespace {

namespace fs = std::filesystem;

template <typename Report>
Outcome finish(const Report& report, bool has_failed, const Options& options) {
  if (!options.junit.empty()) write_file(options.junit, to_junit(report));
  return {render(report, options), has_failed ? 1 : 0};
}

Outcome verify_model(const Options& options) {
  VerifySettings settings = settings_of(options);
  const Target target = target_of(options);
  const Graph graph = load_graph(options);
  const std::vector<Value> inputs =
      options.inputs.empty() ? random_inputs(graph, options.seed)
                             : read_inputs(tensors_at(graph, graph.inputs), options.inputs).values;
  const Program program = compile_and_reload(graph, target);
  settings.waves = wave_window_of(options, program);
  ProgressBar bar(options.engine);
  settings.progress = [&](double share) { bar.update(share); };
  const ModelReport report{options.file, program, verify_program(graph, program, inputs, settings),
                           settings.rtl.stall_seed != 0, command_of(options)};
  return finish(report, report.verification.fault.has_value(), options);
}

// The options under which `verify` on a file does what --random does for one seed.
Options options_for_seed(Options options, uint32_t seed) {
  options.seed = seed;
  options.file = fs::path(options.output) / fmt::format("failure_{}{}", seed, kGraphExtension);
  if (options.vary_target) {
    // Other hardware would need a new simulator for every graph.
    for (const auto& settings :
         {random_memory(seed),
          options.engine == "isa" ? random_hardware(seed) : std::vector<std::string>()}) {
      options.overrides.insert(options.overrides.end(), settings.begin(), settings.end());
    }
  }
  return options;
}

// Every random graph is valid, so even a refusal is the compiler's fault.
Verification verify_graph(const Graph& graph, const Options& options) {
  const VerifySettings settings = settings_of(options);
  const Target target = target_of(options);
  Program program;
  try {
    program = compile_and_reload(graph, target);
  } catch (const Error& error) {
    Verification refused;
    refused.fault = {Fault::Culprit::kCompiler, error.code(), error.what()};
    return refused;
  }
  return verify_program(graph, program, random_inputs(graph, options.seed), settings);
}

RandomReport::Failure shrink_failure(const Graph& graph, Fault fault, const Options& options) {
  const Graph small = shrink(graph, [&](const Graph& part) {
    const std::optional<Fault> found = verify_graph(part, options).fault;
    if (!found || found->culprit != fault.culprit || found->code != fault.code) return false;
    fault = *found;
    return true;
  });
  write_file(options.file, serialize_graph(small));
  return {options.seed, std::move(fault), options.file, to_string(small), command_of(options)};
}

void add_to(RandomReport& report, uint32_t seed, const Graph& graph,
            const Verification& verification) {
  report.passed.push_back(seed);
  report.operators += std::ssize(graph.operators);
  report.tensors_compared += verification.checks.front().comparison.compared;
  report.cycles += verification.cycles;
  if (verification.difference) report.cycle_differences.push_back(seed);
}

// All cores verify a round of graphs, which then count in order. So the report is that of one core.
Outcome verify_random(const Options& options) {
  const Shard shard = shard_of(options);
  RandomReport report;
  report.engine = options.engine;
  report.has_stalls = settings_of(options).rtl.stall_seed != 0;
  const size_t total = ceil_div(options.random - int64_t{shard.index}, shard.count);
  if (total == 0) fail("usage", "--shard {} of {} graphs has none", options.shard, options.random);
  const size_t round = size_t{64} * available_cores();
  const auto goes_on = [&](bool has_failed) { return options.keep_going || !has_failed; };
  ProgressBar bar("graphs");

  for (size_t first = 0; first < total && goes_on(!report.failures.empty()); first += round) {
    const auto options_at = [&](size_t i) {
      return options_for_seed(options, options.seed + shard.index + (first + i) * shard.count);
    };
    std::vector<std::pair<Graph, Verification>> results(std::min(round, total - first));
    std::atomic<size_t> last = results.size() - 1;
    for_each_in_parallel(results.size(), [&](size_t i) {
      if (i > last) return;
      const Options one = options_at(i);
      auto& [graph, verification] = results[i];
      graph = random_graph(one.seed);
      verification = verify_graph(graph, one);
      if (!goes_on(verification.fault.has_value())) last = i;
      bar.finish_one_of(total);
    });
    for (size_t i = 0; i < results.size() && goes_on(!report.failures.empty()); ++i) {
      const auto& [graph, verification] = results[i];
      if (verification.fault) {
        report.failures.push_back(shrink_failure(graph, *verification.fault, options_at(i)));
      } else {
        add_to(report, options_at(i).seed, graph, verification);
      }
    }
  }
  return finish(report, !report.failures.empty(), options);
}

}  // namespace

Outcome verify_command(const Options& options) {
  if (options.file.empty() && options.random == 0) {
    fail("usage", "MODEL or --random is required; see `systolix verify --help`");
  }
  return options.random > 0 ? verify_random(options) : verify_model(options);
}

}  // namespace systolix::cli
