#include "reports/run.h"

#include <fmt/core.h>

#include "reports/json.h"
#include "reports/lines.h"
#include "reports/table.h"
#include "runtime/ports.h"

namespace systolix {
namespace {

// One sample's top classes, or the first class of each of several.
std::string class_table(const std::vector<SampleResult>& samples) {
  if (samples.front().top.empty()) return "";
  Table table({{"Input"}, {"Class", true}, {"Score", true}, {"Label"}});
  for (const auto& [name, top] : samples) {
    for (size_t rank = 0; rank < (samples.size() == 1 ? top.size() : 1); ++rank) {
      table.add_row({rank == 0 ? name : "", std::to_string(top[rank].index),
                     fmt::format("{:.4f}", top[rank].score), top[rank].label});
    }
  }
  return table.text() + '\n';
}

}  // namespace

std::string to_text(const RunReport& report) {
  std::string text = input_lines(report.input_files);
  for (const std::string& image : report.images) text += line("Image", image);
  if (report.samples.size() > 1) {
    text += line("Samples", with_commas(std::ssize(report.samples)) +
                                ", along the outputs' first axis; cycles are those of one");
  }
  for (size_t k = 0; k < report.outputs.size(); ++k) {
    const ProgramTensor& output = report.outputs[k];
    text += line(fmt::format("Output {}", k),
                 fmt::format("{}: '{}' {}{}", report.files[k], port_name(output),
                             name_of(output.type), to_string(output.shape)));
  }
  if (!report.dump_folder.empty()) {
    text += line("Dump", report.dump_folder + ": " + counted(report.dumped_tensors, "tensor"));
  }
  text += line("Engine", report.engine);
  return class_table(report.samples) + (report.cycles ? cycle_lines(text, *report.cycles) : text);
}

std::string to_json(const RunReport& report) {
  const auto class_json = [](const TopClass& top) {
    return Json{{"class", top.index}, {"label", top.label}, {"score", top.score}};
  };
  Json json{{"engine", report.engine}, {"cycles", nullptr}};
  if (report.cycles) json.update(cycles_json(*report.cycles));
  json["input_files"] = array_of(report.input_files, input_file_json);
  json["outputs"] = array_of(report.outputs, tensor_json);
  for (size_t k = 0; k < report.files.size(); ++k) json["outputs"][k]["file"] = report.files[k];
  json["samples"] = array_of(report.samples, [&](const SampleResult& sample) {
    return Json{{"input", sample.name}, {"top", array_of(sample.top, class_json)}};
  });
  json["dumped_tensors"] = report.dumped_tensors;
  return dump(json);
}

}  // namespace systolix
