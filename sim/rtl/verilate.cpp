#include "sim/rtl/verilate.h"

#include <set>

#include "core/support/environment.h"
#include "core/support/error.h"
#include "core/support/file.h"
#include "core/support/process.h"
#include "sim/rtl/build_cache.h"
#include "sim/rtl/shared_library.h"
#include "sim/rtl/sources.h"

namespace systolix {
namespace {

namespace fs = std::filesystem;

using Notify = decltype(RtlOptions::notify);

// Verilator's makefiles refuse folders with spaces, so we call the compiler ourselves. Every tool
// runs inside the build folder and sees only short relative names.
struct Plan {
  std::vector<SourceFile> files;
  Command verilate;
  Command compile;               // the flags common to all units
  Command optimize;              // for the code that runs every cycle
  Command link;                  // what follows the objects
  std::vector<std::string> kit;  // the files of Verilator's own library
  fs::path user_folder;          // empty if the RTL is our own
};

Command operator+(Command command, const Command& more) {
  command.insert(command.end(), more.begin(), more.end());
  return command;
}

Command elaborate(const Hardware& hardware, const std::vector<SourceFile>& rtl) {
  Command command = {"verilator", "--top-module", "systolix"};
  for (const auto& [name, value] : hardware.rtl_parameters()) {
    command.push_back(fmt::format("-G{}={}", name, value));
  }
  for (const SourceFile& file : rtl) command.push_back("./" + file.name);
  return command;
}

void add_trace(Plan& plan, const fs::path& trace) {
  const bool is_fst = trace.extension() == ".fst";
  if (!is_fst && trace.extension() != ".vcd") {
    fail("bad-trace", "the trace file '{}' must end in .vcd or .fst", trace.string());
  }
  plan.verilate = plan.verilate + Command{is_fst ? "--trace-fst" : "--trace", "--trace-structs"};
  plan.compile = plan.compile + Command{"-DVM_TRACE=1", fmt::format("-DVM_TRACE_FST={:d}", is_fst)};
  plan.kit.emplace_back(is_fst ? "verilated_fst_c.cpp" : "verilated_vcd_c.cpp");
  if (is_fst) plan.link.emplace_back("-lz");
  plan.optimize = {"-O1"};
}

void add_coverage(Plan& plan) {
  plan.verilate.emplace_back("--coverage-line");
  plan.compile.emplace_back("-DVM_COVERAGE=1");
  plan.kit.emplace_back("verilated_cov.cpp");
  plan.optimize = {"-O1"};
}

Plan plan_for(const Hardware& hardware, const RtlOptions& options) {
  Plan plan;
  plan.user_folder = options.sources;
  plan.files = rtl_sources(options.sources);
  plan.verilate =
      elaborate(hardware, plan.files) +
      Command{"./sx_monitor.sv", "--cc", "--Mdir", ".", "-O3", "-Wno-fatal", "--x-assign", "fast"};
  for (SourceFile& file : embedded_verilator_glue()) plan.files.push_back(std::move(file));
  plan.compile = {"g++", "-c", "-w", "-std=c++20", "-fPIC", "-fvisibility=hidden",
                  "-fcf-protection=none",
                  // The RTL's messages must not mix with a command's results on stdout.
                  "-DVL_PRINTF(...)=fprintf(stderr,__VA_ARGS__)"};
  plan.optimize = {"-O2", "-march=native"};
  plan.link = {"-shared", "-pthread", "-o", "core.so"};
  plan.kit = {"verilated.cpp", "verilated_threads.cpp"};
  if (options.assertions || !options.trace.empty()) plan.verilate.emplace_back("--assert");
  if (!options.trace.empty()) add_trace(plan, options.trace);
  if (environment("SYSTOLIX_COVERAGE")) add_coverage(plan);
  return plan;
}

// The compiler's account of -march=native stands for the processor.
const std::string& toolchain() {
  static const std::string description = [] {
    Process verilator({"verilator", "--version"});
    Process compiler({"g++", "--version"});
    Process processor({"g++", "-march=native", "-Q", "--help=target"});
    return verilator.finish() + compiler.finish() + processor.finish();
  }();
  return description;
}

std::string recipe_of(const Plan& plan) {
  std::string recipe = toolchain();
  for (const std::string& word :
       plan.verilate + plan.compile + plan.optimize + plan.link + plan.kit) {
    recipe += word + '\n';
  }
  for (const SourceFile& file : plan.files) {
    recipe += fmt::format("{} {}\n{}", file.name, file.text.size(), file.text);
  }
  return recipe;
}

std::string include_lines(const auto& names) {
  std::string lines;
  for (const std::string& name : names) lines += fmt::format("#include \"{}\"\n", name);
  return lines;
}

fs::path build(const Plan& plan, const fs::path& folder, const Notify& notify) {
  notify("  [1/3] Verilating");
  write_sources(plan.files, folder);
  blaming_rtl(plan.user_folder, [&] { Process(plan.verilate, folder).finish(); });

  // Two units, since parsing Verilator's headers takes longer than compiling most of its files.
  std::set<std::string> hot;
  std::set<std::string> cold;
  for (const auto& entry : fs::directory_iterator(folder)) {
    const std::string name = entry.path().filename();
    if (name.ends_with(".cpp")) (name.ends_with("__Slow.cpp") ? cold : hot).insert(name);
  }
  write_file(folder / "hot.cc", include_lines(hot));
  write_file(folder / "cold.cc", include_lines(plan.kit) + include_lines(cold));

  std::string root = Process({"verilator", "--getenv", "VERILATOR_ROOT"}).finish();
  root.erase(root.find_last_not_of('\n') + 1);
  const Command compile =
      plan.compile + Command{"-I" + root + "/include", "-I" + root + "/include/vltstd"};
  notify("  [2/3] compiling, which is most of the wait");
  Process hot_compiler(compile + plan.optimize + Command{"hot.cc"}, folder);
  Process cold_compiler(compile + Command{"cold.cc"}, folder);
  hot_compiler.finish();
  cold_compiler.finish();
  notify("  [3/3] linking");
  Process(Command{"g++", "hot.o", "cold.o"} + plan.link, folder).finish();
  return folder / "core.so";
}

}  // namespace

const CoreFunctions& load_verilated(const Hardware& hardware, const RtlOptions& options) {
  const Plan plan = plan_for(hardware, options);
  const fs::path cache = options.cache.empty() ? default_cache_folder() : options.cache;
  const Notify notify = options.notify ? options.notify : [](const std::string&) {};
  const fs::path library = cached_file(cache, recipe_of(plan), [&](const fs::path& folder) {
    notify(fmt::format("Building the simulator of this {}x{} target, once, in {}", hardware.rows,
                       hardware.columns, cache.string()));
    return build(plan, folder, notify);
  });
  return *static_cast<const CoreFunctions*>(
      load_symbol(library.c_str(), "systolix_core_functions"));
}

std::string verilation_recipe(const Hardware& hardware, const RtlOptions& options) {
  return recipe_of(plan_for(hardware, options));
}

void lint_rtl(const Hardware& hardware, const fs::path& folder) {
  const std::vector<SourceFile> rtl = rtl_sources();
  write_sources(rtl, folder);
  Process(elaborate(hardware, rtl) + Command{"--lint-only", "-Wall"}, folder).finish();
}

}  // namespace systolix
