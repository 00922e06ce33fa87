// What a model's TFLITE_METADATA says of its inputs. Private to the frontend.
#pragma once

#include "core/ir/graph.h"
#include "frontend/tflite/model_file.h"

namespace systolix {

// Gives each input of the imported graph its normalization, if the metadata has one that says more
// than guess_pixel_range does. TFLite runs a model whatever its metadata holds, so damaged metadata
// is no error here, and gives damaged_normalization().
void read_normalizations(const ModelFile& file, Graph& graph);

}  // namespace systolix
