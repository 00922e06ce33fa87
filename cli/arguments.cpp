// Every command, and every option.
#include "cli/arguments.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <climits>

#include "cli/values.h"
#include "core/isa/target_file.h"
#include "core/support/error.h"
#include "export/boards.h"

namespace systolix::cli {
namespace {

// Adds a command's options, each of which is described here once.
class Command {
 public:
  Command(CLI::App& app, Options& options) : app_(app), options_(options) {
    app_.add_flag("--json", options_.json, "Print one JSON object");
  }

  Command& file(const char* name, const char* help) {
    parsed(name, "", help, [&files = options_.files](const std::string& file) {
      files = {file};
    })->required();
    return *this;
  }

  Command& model() {
    return file("MODEL", "A .tflite file, a layer list (.yaml) or a SCALE-Sim topology (.csv)")
        .import_options();
  }

  Command& model_or_program() {
    return file("MODEL|PROGRAM", "A .tflite file, a layer list, a topology or a .sxb file")
        .import_options();
  }

  Command& models(const char* help) {
    app_.add_option("MODEL", options_.files, help)->type_name("")->required();
    return import_options();
  }

  Command& csv(const char* help) {
    app_.add_flag("--csv", options_.csv, help)->excludes("--json");
    return *this;
  }

  Command& report() {
    text("--report", options_.report, "FILE.html", "Write a page of charts that works offline");
    return *this;
  }

  Command& trace() {
    text("--trace", options_.trace, "FILE.json", "Write every instruction's times, for Perfetto");
    return *this;
  }

  Command& sweep() {
    ExploreOptions& explore = options_.explore;
    repeated("--vary", "KEY=V1,V2,...",
             "Sweep these values, and not the usual range: array=8x8,16x32", explore.vary,
             parse_variation);
    text("--fit", explore.fit, "PART", "Choose the fastest target that fits this FPGA");
    app_.add_option("--max-latency", explore.max_latency, "Choose the cheapest target this fast")
        ->type_name("MS")
        ->check(CLI::PositiveNumber.description(""));
    force("Replace best-target.yaml");
    return output("FILE", "Where to write the choice; by default best-target.yaml", false);
  }

  Command& samples() {
    app_.get_option("--input")->description(
        "A .npy, .bin or image file, or a folder of them, for the next or named input");
    numbers("--range", options_.pixels.range, "LOW,HIGH",
            "The values that pixels 0 and 255 stand for");
    numbers("--mean", options_.pixels.mean, "R,G,B",
            "Then subtracted; the range is 0,1 unless given");
    numbers("--std", options_.pixels.deviation, "R,G,B", "Then divided by");
    text("--labels", options_.labels, "FILE", "Print the top classes, with a label from each line");
    return *this;
  }

  Command& target() {
    text("--target", options_.target.name, "NAME|FILE",
         fmt::format("A YAML file or a preset: {}", fmt::join(preset_names(), ", ")));
    list("--set", options_.target.settings, "KEY=VALUE",
         "Change one key of the target: array.rows=8");
    return *this;
  }

  Command& output(const char* kind, const char* help, bool is_required = true) {
    text("-o,--output", options_.output, kind, help)->required(is_required);
    return *this;
  }

  Command& folder(const char* help, bool is_required = true) {
    return output("DIR", help, is_required).force("Discard edits to the files that it replaces");
  }

  Command& force(const char* help) {
    app_.add_flag("--force", options_.force, help);
    return *this;
  }

  Command& engine(const std::vector<std::string>& names, Engine usual) {
    Engine& engine = options_.engine.engine;
    app_.preparse_callback([&engine, usual](size_t) { engine = usual; });
    choice("--engine", names, fmt::format("What runs it; by default {}", name_of(usual)),
           [&engine](const std::string& name) { engine = engine_named(name); });
    return inputs();
  }

  Command& inputs() {
    list("-i,--input", options_.inputs, "[NAME=|INDEX=]FILE",
         "A .npy file for the next or named input");
    return *this;
  }

  Command& board() {
    std::vector<std::string> names;
    for (const BoardProfile& each : boards()) names.emplace_back(each.name);
    choice("--board", names, "Add an untried project for this board",
           [&chosen = options_.board](const std::string& name) { chosen = name; });
    return *this;
  }

  Command& dump() {
    text("--dump", options_.dump, "DIR", "Write tensor_INDEX.npy for each tensor the engine has");
    return *this;
  }

  Command& dump_ir() {
    text("--dump-ir", options_.dump, "DIR", "Write each stage of the compiler as a text file");
    return *this;
  }

  Command& seed() {
    app_.add_option("--seed", options_.seed, "Of the random inputs that stand in for --input")
        ->type_name("N")
        ->excludes("--input");
    return *this;
  }

  Command& simulation() {
    text("--rtl", options_.engine.rtl, "DIR",
         "Simulate this edited copy of what `export rtl` wrote");
    positive("--stalls", options_.engine.stalls, "SEED", "Stall the RTL's bus at random");
    return *this;
  }

  // MODEL becomes optional, since random graphs can take its place.
  Command& verification() {
    CLI::Option* model = app_.get_option("MODEL")->required(false);
    app_.add_flag("--check-cycles", options_.check_cycles, "Fail unless the estimate is exact");
    text("--junit", options_.junit, "FILE", "Write the result as JUnit XML too");
    WaveOptions& waves = options_.waves;
    CLI::Option* file =
        text("--waves", waves.file, "FILE", "Record waveforms, as .fst or .vcd")->needs(model);
    parsed("--waves-cycles", "FIRST:LAST", "... of only these cycles",
           [&waves](const std::string& given) { waves.cycles = parse_cycles(given); })
        ->needs(file);
    app_.add_option("--waves-layer", waves.layer, "... of only this operator's layer")
        ->type_name("OPERATOR")
        ->needs(file);

    RandomOptions& random = options_.random;
    CLI::Option* graphs =
        positive("--random", random.graphs, "N", "Verify N random graphs, from --seed upward")
            ->excludes(model, "--input", "--shape", "--cut-at", "--rounding");
    parsed("--shard", "I/N", "Take only the Ith of every N graphs",
           [&random](const std::string& given) { random.shard = parse_shard(given); })
        ->needs(graphs);
    app_.add_flag("--vary-target", random.vary_target,
                  "Give each graph another memory and, on isa, other hardware")
        ->needs(graphs);
    app_.add_flag("--keep-going", random.keep_going, "Go on after a failure")->needs(graphs);
    text("-o,--output", random.folder, "DIR", "Where to write shrunk failures")->needs(graphs);
    return *this;
  }

  Command& brief() {
    app_.add_flag("--brief", options_.brief, "Leave out the data; `asm` cannot read the result");
    return *this;
  }

  Command& routing() {
    text("--rtl", options_.engine.rtl, "DIR",
         "Synthesize this edited copy of what `export rtl` wrote");
    app_.add_flag("--no-route", options_.no_route, "Stop after synthesis, with no clock");
    app_.add_option("--seed", options_.seed, "Of the placer")->type_name("N");
    return *this;
  }

 private:
  using Take = std::function<void(const std::string& value)>;

  Command& import_options() {
    ImportOptions& import = options_.import;
    repeated("--shape", "[NAME=]D0,D1,...", "The shape of the next input, or one by name or index",
             import.shapes, parse_shape);
    list("--cut-at", import.cut_at, "TENSOR,...", "End the graph at these names or indices")
        ->delimiter(',');
    choice("--rounding", {"double", "litert"},
           "FULLY_CONNECTED as in TensorFlow 2.19 (default) or in LiteRT",
           [&import](const std::string& name) { import.rounding = rounding_named(name); });
    return *this;
  }

  CLI::Option* parsed(const char* name, const std::string& kind, const std::string& help,
                      const Take& take) {
    const auto not_empty = [](const std::string& given) {
      return std::string(given.empty() ? "the value is empty" : "");
    };
    return app_.add_option_function(name, take, help)->type_name(kind)->check(not_empty);
  }

  // Into a string or a path.
  template <typename Text>
  CLI::Option* text(const char* name, Text& value, const char* kind, const std::string& help) {
    return parsed(name, kind, help, [&value](const std::string& given) { value = given; });
  }

  CLI::Option* positive(const char* name, int& value, const char* kind, const char* help) {
    return app_.add_option(name, value, help)
        ->type_name(kind)
        ->check(CLI::Range(1, INT_MAX).description(""));
  }

  void choice(const char* name, const std::vector<std::string>& names, const std::string& help,
              const Take& take) {
    parsed(name, fmt::to_string(fmt::join(names, "|")), help, take)
        ->check(CLI::IsMember(names).description(""));
  }

  void numbers(const char* name, std::vector<double>& values, const char* kind, const char* help) {
    app_.add_option(name, values, help)->type_name(kind)->delimiter(',')->allow_extra_args(false);
  }

  // An option that may be repeated, with one value each time.
  CLI::Option* list(const char* name, std::vector<std::string>& values, const char* kind,
                    const char* help) {
    return app_.add_option(name, values, help)->type_name(kind)->allow_extra_args(false);
  }

  // The same, for values that have a syntax of their own.
  template <typename T>
  void repeated(const char* name, const char* kind, const char* help, std::vector<T>& values,
                T (*parse)(const std::string&)) {
    const auto take = [&values, parse](const std::vector<std::string>& given) {
      std::ranges::transform(given, std::back_inserter(values), parse);
    };
    app_.add_option_function<std::vector<std::string>>(name, take, help)
        ->type_name(kind)
        ->allow_extra_args(false);
  }

  CLI::App& app_;
  Options& options_;
};

void add_commands(CLI::App& app, Options& options, Outcome& outcome) {
  using Function = Outcome(const Options&);
  const auto add_to = [&](CLI::App& parent, const char* name, Function* function,
                          const char* help) {
    CLI::App* command = parent.add_subcommand(name, help);
    command->callback([&, function] { outcome = function(options); });
    return Command(*command, options);
  };
  const auto add = [&](auto... arguments) { return add_to(app, arguments...); };
  add("compile", compile_command, "Compile a model to a program for the accelerator")
      .model()
      .target()
      .output("PROGRAM", "The .sxb file to write")
      .dump_ir();
  add("run", run_command, "Run a model or a program, and write its outputs")
      .model_or_program()
      .target()
      .engine({"reference", "isa", "rtl", "systemc"}, Engine::kIsa)
      .output("DIR", "Where to write output_K.npy")
      .samples()
      .dump()
      .trace()
      .simulation();
  add("estimate", estimate_command, "Count cycles by layer, without simulating data")
      .model_or_program()
      .target()
      .csv("Print the layer table as CSV")
      .report()
      .trace();
  add("explore", explore_command, "Sweep targets, and show the best trade-offs of cycles and cost")
      .models(".tflite files, layer lists or topologies")
      .target()
      .sweep()
      .csv("Print every point as CSV")
      .report();
  add("verify", verify_command, "Compare an engine with the reference, bit for bit")
      .model()
      .target()
      .engine({"isa", "rtl", "systemc"}, Engine::kRtl)
      .seed()
      .simulation()
      .verification();
  add("inspect", inspect_command, "List operators and tensors, and where each operator runs")
      .models("Any .tflite files")
      .csv("Print the operator table as CSV")
      .target();
  add("disasm", disasm_command, "Print a program as text")
      .file("PROGRAM", "A .sxb file")
      .target()
      .output("FILE", "Write the text here, and not to stdout", false)
      .brief();
  add("asm", asm_command, "Make a program from text")
      .file("TEXT", "Assembly, as `disasm` prints it")
      .target()
      .output("PROGRAM", "The .sxb file to write");
  add("synth", synth_command, "Find a target's FPGA cost and clock, with Yosys and nextpnr")
      .target()
      .folder("Keep the tools' scripts, logs and netlists here", false)
      .routing();

  CLI::App& exports =
      *app.add_subcommand("export", "Write the RTL, a program as C, or a test bench");
  exports.require_subcommand(1);
  add_to(exports, "rtl", export_rtl_command, "The RTL with a target's parameters")
      .target()
      .board()
      .folder("The folder to write");
  add_to(exports, "c", export_c_command, "A program, the driver and a main() that checks a result")
      .model_or_program()
      .target()
      .inputs()
      .seed()
      .folder("The folder to write");
  add_to(exports, "testbench", export_testbench_command,
         "The RTL, memory images and a plain SystemVerilog bench")
      .model_or_program()
      .target()
      .inputs()
      .seed()
      .folder("The folder to write");
}

// As far as it was recognised, such as "systolix export c".
std::string chosen_command(const CLI::App& app) {
  const std::vector<CLI::App*> chosen = app.get_subcommands();
  return app.get_name() + (chosen.empty() ? "" : " " + chosen_command(*chosen.front()));
}

}  // namespace

Outcome dispatch(int argc, char* argv[]) {
  CLI::App app("Compiles quantized TFLite models for an int8 systolic array, and runs them on it.",
               "systolix");
  app.set_version_flag("--version", "systolix " SYSTOLIX_VERSION);
  app.require_subcommand(0, 1);
  app.get_formatter()->column_width(36);
  Options options;
  Outcome outcome;
  add_commands(app, options, outcome);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app.exit(request, text);
    return {text.str()};
  } catch (const CLI::ParseError& error) {
    fail("usage", "{}; see `{} --help`", error.what(), chosen_command(app));
  }
  if (app.get_subcommands().empty()) fail("usage", "a command is needed\n\n{}", app.help());
  return outcome;
}

}  // namespace systolix::cli
