// Small models of every operator with TFLite's results, from tests/fixtures/make_fixtures.py.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/ir/value.h"
#include "frontend/tflite/import.h"

namespace systolix {

struct Fixture {
  // What may run on the host: nothing, steps before and after all others, or anything.
  enum class Host : uint8_t { kNothing, kEnds, kAnything };

  std::string name;  // "CONV_2D.grouped/uint8/3", "keras/flatten"
  Bytes model;       // a .tflite file
  ImportOptions options;
  std::vector<Value> inputs;
  std::vector<Value> outputs;
  Host host = Host::kNothing;
  bool approximate = false;  // its float results depend on the C library or the order of a sum

  Graph import() const { return import_model(model, options); }

  // Empty if `results` are the expected outputs, and otherwise the first difference.
  std::string difference(const std::vector<Value>& results) const;

  // Fails the test, naming the fixture, if there is one.
  void check(const std::vector<Value>& results) const;
};

// Those whose names start with `prefix`. There must be some.
std::vector<Fixture> fixtures(std::string_view prefix = "");

// The first of those.
Fixture fixture(std::string_view prefix);

// Random models from tests/fixtures/convert_random.py: those in the archive that SYSTOLIX_CONVERTED
// names, or else a few.
std::vector<Fixture> converted_fixtures();

// A model from tests/fixtures/unusual.py, which has no outputs and is not among the above.
Fixture unusual_fixture(std::string_view name);

}  // namespace systolix
