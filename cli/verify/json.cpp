#include "cli/report_json.h"
#include "cli/verify/reports.h"

namespace systolix::cli {
namespace {

template <typename T, typename Convert>
Json or_null(const std::optional<T>& value, Convert convert) {
  return value ? Json(convert(*value)) : Json();
}

template <typename T>
Json or_null(const std::optional<T>& value) {
  return or_null(value, std::identity());
}

Json fault_json(const Fault& fault) {
  return {{"culprit", name_of(fault.culprit)}, {"code", fault.code}, {"message", fault.message}};
}

Json writer_json(const Writer& writer) {
  return {{"segment", writer.segment},
          {"instruction", writer.instruction},
          {"cycle", or_null(writer.cycle)}};
}

Json check_json(const EngineCheck& check) {
  const auto mismatch_json = [&](const Mismatch& mismatch) {
    return Json{{"operator", or_null(mismatch.producer, operator_json)},
                {"tensor", mismatch.tensor},
                {"tensor_name", mismatch.tensor_name},
                {"element", mismatch.element},
                {"expected", mismatch.expected},
                {"actual", mismatch.actual},
                {"wrong_elements", mismatch.wrong_elements},
                {"writer", or_null(check.writer, writer_json)}};
  };
  return {{"engine", name_of(check.engine)},
          {"tensors_compared", check.comparison.compared},
          {"fused_away", array_of(check.comparison.unseen, operator_json)},
          {"mismatch", or_null(check.comparison.mismatch, mismatch_json)}};
}

Json difference_json(const CycleDifference& difference) {
  return {{"layer", or_null(difference.layer)}, {"message", difference.description}};
}

Json failure_json(const RandomReport::Failure& failure) {
  return {{"seed", failure.seed},
          {"fault", fault_json(failure.fault)},
          {"file", failure.file},
          {"command", failure.command}};
}

}  // namespace

std::string to_json(const ModelReport& report) {
  const Verification& verification = report.verification;
  Json json{{"match", !verification.fault}, {"estimated_cycles", verification.estimated_cycles}};
  json.update(cycles_json({report.program, verification.cycles}));
  json["cycle_difference"] = or_null(verification.difference, difference_json);
  json["comparisons"] = array_of(verification.checks, check_json);
  json["fault"] = or_null(verification.fault, fault_json);
  json["command"] = report.command;
  return dump(json);
}

std::string to_json(const RandomReport& report) {
  return dump({{"match", report.failures.empty()},
               {"engine", report.engine},
               {"passed", report.passed.size()},
               {"operators", report.operators},
               {"tensors_compared", report.tensors_compared},
               {"cycles", report.cycles},
               {"cycle_differences", report.cycle_differences},
               {"failures", array_of(report.failures, failure_json)}});
}

}  // namespace systolix::cli
