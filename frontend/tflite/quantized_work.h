// Whether a model has any work for the accelerator. Private to the frontend.
#pragma once

#include "frontend/tflite/model_file.h"

namespace systolix {

// The host can compute the float parts of a quantized model. Of a model that was never quantized it
// would compute all, in what looks like 0 cycles, so that is refused. The whole subgraph is judged,
// so that a cut may end it before its first QUANTIZE. Codes: "float-model" and "unsupported-type".
void require_quantized_work(const ModelFile& file, const tflite::SubGraph& source);

}  // namespace systolix
