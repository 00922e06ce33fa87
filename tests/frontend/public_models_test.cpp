#include "tests/support/public_models.h"

#include "frontend/passes/simplify.h"
#include "frontend/tflite/import.h"
#include "kernels/evaluate.h"
#include "tests/support/test.h"

namespace systolix {

TEST_CASE("simplified public models keep every tensor that they still have", "[frontend]") {
  for (const auto& folder : public_model_folders()) {
    const PublicModel model = load_public_model(folder);
    const PublicCase& example = model.cases.back();
    CAPTURE(folder);
    const auto compare = [&](const Operator& op, TensorId id, const Value& value) {
      if (!example.fingerprints.contains(id)) return;
      CAPTURE(name_of(op.kind), op.origin);
      REQUIRE(fingerprint(value) == example.fingerprints.at(id));
    };
    CHECK(evaluate_graph(simplify(model.graph), example.inputs, compare) == example.outputs);
  }
}

TEST_CASE("public models that cannot be compiled are refused with their causes", "[frontend]") {
  struct Refusal {
    std::string file, code, cause, way_out;
  };
  const std::vector<Refusal> refusals{
      {"float32_resnet8", "float-model", "FULLY_CONNECTED (operator 14) computes in float32",
       "representative_dataset"},
      {"hybrid_kws", "hybrid-model", "8-bit weights but float32 activations",
       "representative_dataset"},
      {"arm_kws_dscnn_s_int16", "16-bit-model", "16-bit activations", "TFLITE_BUILTINS_INT8"},
      {"edgetpu_mobilenet_v1", "precompiled-model", "Edge TPU", "went into"},
      {"ethosu_person_detect", "precompiled-model", "Ethos-U", "went into"},
      {"esphome_okay_nabu_v2", "stateful-model", "READ_VARIABLE", "explicit input and output"},
      {"tflm_dtln", "recurrent-operator", "UNIDIRECTIONAL_SEQUENCE_LSTM (operators 0, 1)",
       "unroll=True"},
      {"coral_posenet", "custom-operator", "PosenetDecoderOp",
       "ImportOptions::cut_at float_heatmaps,float_short_offsets,float_mid_offsets"},
  };
  const auto models = shared_models();
  if (!models) return;
  const auto path_of = [&](const std::string& name) {
    return *models / "../models-refused" / (name + ".tflite");
  };
  for (const Refusal& refusal : refusals) {
    const Error error = error_of([&] { import_model(path_of(refusal.file)); });
    CHECK(error.code() == refusal.code);
    CHECK_THAT(error.what(), contains(refusal.cause) && contains(refusal.way_out));
  }

  const Graph cut =
      import_model(path_of("coral_posenet"),
                   {{}, {"float_heatmaps", "float_short_offsets", "float_mid_offsets"}});
  CHECK(cut.operators.size() == 37);
  CHECK(cut.tensors[cut.outputs.at(2).tensor].shape == Shape{1, 23, 31, 64});
}

}  // namespace systolix
