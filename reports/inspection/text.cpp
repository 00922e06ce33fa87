#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "reports/inspection/inspection.h"
#include "reports/table.h"

namespace systolix {
namespace {

constexpr size_t kNameWidth = 60;  // converters join the names of everything that they fused

using NumberFormat = std::string (*)(int64_t);
std::string plain(int64_t number) { return std::to_string(number); }

std::string ids_text(const std::vector<TensorId>& ids) {
  return fmt::to_string(fmt::join(ids, " "));
}

// With the stored form beside it, if that has open axes.
std::string shape_text(const TensorDescription& tensor) {
  const bool is_open = std::count(tensor.signature.begin(), tensor.signature.end(), -1) > 0;
  return to_string(tensor.shape) + (is_open ? " of " + to_string(tensor.signature) : "");
}

std::string quantization_text(const Quantization& quantization) {
  const auto& [scales, zero_points, axis] = quantization;
  if (scales.empty()) return "";
  if (scales.size() == 1) {
    return fmt::format("scale {:.6g}, zero {}", scales[0],
                       zero_points.empty() ? 0 : zero_points[0]);
  }
  const auto [low, high] = std::minmax_element(scales.begin(), scales.end());
  return fmt::format("{} scales on axis {}, {:.3g} to {:.3g}", scales.size(), axis, *low, *high);
}

std::string result_text(const SubgraphDescription& subgraph, const OperatorDescription& op) {
  if (op.outputs.empty() || op.outputs[0] < 0) return "";
  const TensorDescription& tensor = subgraph.tensors.at(op.outputs[0]);
  return tensor.type + to_string(tensor.shape);
}

std::string label(const std::string& name, bool is_custom) {
  return is_custom ? name + " (custom)" : name;
}

Table operator_table(const Inspection& inspection, NumberFormat number) {
  Table table({{"Subgraph", true},
               {"Op", true},
               {"Operator"},
               {"Inputs"},
               {"Outputs"},
               {"Result"},
               {"MACs", true},
               {"Runs on"},
               {"Reason"}});
  for (size_t s = 0; s < inspection.model.subgraphs.size(); ++s) {
    const SubgraphDescription& subgraph = inspection.model.subgraphs[s];
    for (size_t i = 0; i < subgraph.operators.size(); ++i) {
      const OperatorDescription& op = subgraph.operators[i];
      const auto& [site, reason] = inspection.sites[s][i];
      table.add_row({std::to_string(s), std::to_string(i), label(op.name, op.is_custom),
                     ids_text(op.inputs), ids_text(op.outputs), result_text(subgraph, op),
                     number(op.macs), site, reason});
    }
  }
  return table;
}

// Such as "input 0 'image'" or "constant", for each tensor.
std::vector<std::vector<std::string>> roles_in(const SubgraphDescription& subgraph) {
  std::vector<std::vector<std::string>> roles(subgraph.tensors.size());
  for (const auto& [ports, word] :
       {std::pair(&subgraph.inputs, "input"), std::pair(&subgraph.outputs, "output")}) {
    for (size_t k = 0; const Port& port : *ports) {
      const std::string& name = port.signature_name;
      std::string role = fmt::format("{} {}{}", word, k++, name.empty() ? "" : " '" + name + "'");
      if (port.tensor >= 0 && port.tensor < std::ssize(roles)) {
        roles[port.tensor].push_back(std::move(role));
      }
    }
  }
  for (size_t id = 0; id < roles.size(); ++id) {
    const TensorDescription& tensor = subgraph.tensors[id];
    if (tensor.data_bytes > 0) roles[id].emplace_back("constant");
    if (tensor.is_sparse) roles[id].emplace_back("sparse");
    if (tensor.is_variable) roles[id].emplace_back("variable");
  }
  return roles;
}

Table tensor_table(const SubgraphDescription& subgraph) {
  Table table({{"Tensor", true}, {"Role"}, {"Type"}, {"Shape"}, {"Quantization"}, {"Name"}});
  const std::vector<std::vector<std::string>> roles = roles_in(subgraph);
  for (TensorId id = 0; id < std::ssize(subgraph.tensors); ++id) {
    const TensorDescription& tensor = subgraph.tensors[id];
    table.add_row({std::to_string(id), fmt::to_string(fmt::join(roles[id], ", ")), tensor.type,
                   shape_text(tensor), quantization_text(tensor.quantization),
                   shortened(tensor.name, kNameWidth)});
  }
  return table;
}

OperatorTotal sum_of(const Inspection& inspection) {
  OperatorTotal sum;
  for (const auto& [name, total] : inspection.totals) {
    sum = {sum.count + total.count, sum.macs + total.macs};
  }
  return sum;
}

Table totals_table(const Inspection& inspection) {
  Table table({{"Operator"}, {"Count", true}, {"MACs", true}});
  const auto add = [&](const std::string& name, const OperatorTotal& total) {
    table.add_row(
        {label(name, total.is_custom), with_commas(total.count), with_commas(total.macs)});
  };
  for (const auto& [name, total] : inspection.totals) add(name, total);
  add("Total", sum_of(inspection));
  return table;
}

// The files' paths without the folders that they all begin with, or an ending that they all share.
std::vector<std::string> short_names(const std::vector<Inspection>& inspections) {
  using std::filesystem::path;
  const auto all = [&](auto holds) {
    return std::all_of(inspections.begin(), inspections.end(), holds);
  };
  const std::string& first = inspections.front().file;
  size_t start = 0;
  for (size_t slash = 0; (slash = first.find('/', slash)) != std::string::npos; ++slash) {
    const std::string folder = first.substr(0, slash + 1);
    if (all([&](const Inspection& each) { return each.file.starts_with(folder); }))
      start = slash + 1;
  }
  const std::string ending = "/" / path(first).filename();
  const bool shares_ending =
      all([&](const Inspection& each) { return each.file.substr(start).ends_with(ending); });
  std::vector<std::string> names;
  names.reserve(inspections.size());
  for (const Inspection& each : inspections) {
    names.push_back(
        each.file.substr(start, each.file.size() - start - (shares_ending ? ending.size() : 0)));
  }
  return names;
}

Table operators_by_model(const std::vector<Inspection>& inspections, NumberFormat number) {
  std::vector<Table::Column> columns{{"Operator"}};
  for (std::string& name : short_names(inspections)) columns.push_back({std::move(name), true});
  Table table(columns);
  const auto add = [&](const std::string& title, auto cell) {
    std::vector<std::string> row{title};
    for (const Inspection& inspection : inspections) row.push_back(cell(inspection));
    table.add_row(row);
  };

  std::map<std::string, OperatorTotal> operators;
  for (const Inspection& each : inspections)
    operators.insert(each.totals.begin(), each.totals.end());
  for (const auto& entry : operators) {
    add(label(entry.first, entry.second.is_custom), [&](const Inspection& each) {
      const auto found = each.totals.find(entry.first);
      return number(found == each.totals.end() ? 0 : found->second.count);
    });
  }
  add("Total", [&](const Inspection& each) { return number(sum_of(each).count); });
  add("MACs", [&](const Inspection& each) { return number(sum_of(each).macs); });
  add("Compiles", [](const Inspection& each) { return each.refusal.empty() ? "yes" : "no"; });
  return table;
}

}  // namespace

std::string to_text(const std::vector<Inspection>& inspections) {
  if (inspections.size() > 1) return operators_by_model(inspections, with_commas).text();
  const Inspection& inspection = inspections.front();
  const ModelDescription& model = inspection.model;
  std::string text =
      printable(fmt::format("{}: {}, {}. {}", inspection.file, counted(model.file_bytes, "byte"),
                            counted(std::ssize(model.subgraphs), "subgraph"), model.description)) +
      '\n';
  for (size_t s = 0; s < model.subgraphs.size(); ++s) {
    text += fmt::format("\nTensors of subgraph {} '{}':\n{}", s, printable(model.subgraphs[s].name),
                        tensor_table(model.subgraphs[s]).text());
  }
  text += '\n' + operator_table(inspection, with_commas).text();
  text += '\n' + totals_table(inspection).text();
  if (inspection.refusal.empty()) return text;
  return text + "\nNote: " + printable_lines(inspection.refusal) + '\n';
}

std::string to_csv(const std::vector<Inspection>& inspections) {
  return inspections.size() > 1 ? operators_by_model(inspections, plain).csv()
                                : operator_table(inspections.front(), plain).csv();
}

}  // namespace systolix
