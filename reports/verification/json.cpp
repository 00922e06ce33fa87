#include "reports/json.h"
#include "reports/verification/verification.h"

namespace systolix {
namespace {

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
          {"settings", failure.settings},
          {"fault", fault_json(failure.fault)},
          {"file", failure.file},
          {"command", failure.command}};
}

}  // namespace

std::string to_json(const ModelReport& report) {
  const Verification& verification = report.verification;
  Json json{{"match", !verification.fault}, {"estimated_cycles", verification.estimated_cycles}};
  json.update(cycles_json(report.cycles));
  json["cycle_difference"] = or_null(verification.difference, difference_json);
  json["comparisons"] = array_of(verification.checks, check_json);
  json["fault"] = or_null(verification.fault, fault_json);
  json["input_files"] = array_of(report.input_files, input_file_json);
  json["command"] = report.command;
  return dump(json);
}

std::string to_json(const RandomReport& report) {
  return dump({{"match", report.failures.empty()},
               {"engine", name_of(report.engine)},
               {"passed", report.totals.passed.size()},
               {"operators", report.totals.operators},
               {"tensors_compared", report.totals.tensors_compared},
               {"cycles", report.totals.cycles},
               {"cycle_differences", report.totals.cycle_differences},
               {"failures", array_of(report.failures, failure_json)}});
}

}  // namespace systolix
