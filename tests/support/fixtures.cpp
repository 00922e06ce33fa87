#include "tests/support/fixtures.h"

#include <zlib.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <iterator>
#include <memory>
#include <sstream>

#include "core/support/error.h"
#include "kernels/elements.h"
#include "tests/support/test.h"

namespace systolix {
namespace {

// make_fixtures.py describes the format.
class Archive {
 public:
  explicit Archive(const char* path) : file_(gzopen(path, "rb"), &gzclose) {
    SYSTOLIX_CHECK(file_ != nullptr, "cannot open {}", path);
  }

  std::vector<Fixture> read_all() {
    std::vector<Fixture> all;
    while (!at_end()) all.push_back(next_fixture());
    return all;
  }

 private:
  bool at_end() { return gzungetc(gzgetc(file_.get()), file_.get()) < 0; }

  Fixture next_fixture() {
    Fixture fixture;
    std::istringstream header = next_words();
    size_t inputs = 0;
    size_t outputs = 0;
    header >> fixture.name >> inputs >> outputs;
    for (std::string tag; header >> tag;) {
      if (tag == "host") fixture.host = Fixture::Host::kAnything;
      if (tag == "host_at_ends") fixture.host = Fixture::Host::kEnds;
      if (tag == "approximate") fixture.approximate = true;
      if (tag == "litert") fixture.options.rounding = Rounding::kLitert;
    }
    fixture.model = next_string();
    while (fixture.inputs.size() < inputs) fixture.inputs.push_back(next_value());
    while (fixture.outputs.size() < outputs) fixture.outputs.push_back(next_value());
    return fixture;
  }

  void read(void* destination, uint32_t size) {
    SYSTOLIX_CHECK(gzread(file_.get(), destination, size) == static_cast<int>(size));
  }

  Bytes next_string() {
    uint32_t size = 0;
    read(&size, sizeof size);
    std::vector<uint8_t> bytes(size);
    read(bytes.data(), size);
    return Bytes(std::move(bytes));
  }

  std::istringstream next_words() {
    const Bytes bytes = next_string();
    return std::istringstream(std::string(bytes.begin(), bytes.end()));
  }

  Value next_value() {
    std::istringstream header = next_words();
    std::string type_name;
    header >> type_name;
    int type = 0;
    while (name_of(static_cast<DataType>(type)) != type_name) ++type;
    return {static_cast<DataType>(type), Shape(std::istream_iterator<int32_t>(header), {}),
            next_string()};
  }

  std::unique_ptr<gzFile_s, int (*)(gzFile)> file_;
};

std::vector<double> to_doubles(const Value& value) {
  return with_element_type(value.type, [&]<typename T>(T) {
    return map_to<double>(value.bytes.as<T>(), [](T x) { return x; });
  });
}

std::vector<Fixture> select(std::string_view prefix, bool with_outputs) {
  static const std::vector<Fixture> all =
      Archive(SYSTOLIX_SOURCE_DIR "/tests/fixtures/cases.gz").read_all();
  std::vector<Fixture> chosen;
  std::ranges::copy_if(all, std::back_inserter(chosen), [&](const Fixture& candidate) {
    return candidate.name.starts_with(prefix) && candidate.outputs.empty() != with_outputs;
  });
  SYSTOLIX_CHECK(!chosen.empty(), "no fixture is named '{}...'", prefix);
  return chosen;
}

}  // namespace

std::string Fixture::difference(const std::vector<Value>& results) const {
  if (results.size() != outputs.size()) return fmt::format("there are {} outputs", results.size());
  for (size_t k = 0; k < outputs.size(); ++k) {
    if (results[k].type != outputs[k].type || results[k].shape != outputs[k].shape ||
        results[k].bytes.size() != outputs[k].bytes.size()) {
      return fmt::format("output {} is {}{}, not {}{}", k, name_of(results[k].type),
                         to_string(results[k].shape), name_of(outputs[k].type),
                         to_string(outputs[k].shape));
    }
    const double tolerance = approximate && outputs[k].type == DataType::kFloat32 ? 1e-6 : 0;
    const std::vector<double> actual = to_doubles(results[k]);
    const std::vector<double> expected = to_doubles(outputs[k]);
    for (size_t i = 0; i < actual.size(); ++i) {
      if (std::abs(actual[i] - expected[i]) <= tolerance * std::max(std::abs(expected[i]), 1.0))
        continue;
      return fmt::format("element {} of output {} is {}, not {}", i, k, actual[i], expected[i]);
    }
  }
  return {};
}

void Fixture::check(const std::vector<Value>& results) const {
  const std::string mismatch = difference(results);
  CAPTURE(name, mismatch);
  CHECK(mismatch.empty());
}

std::vector<Fixture> fixtures(std::string_view prefix) { return select(prefix, true); }

Fixture fixture(std::string_view prefix) { return fixtures(prefix).front(); }

std::vector<Fixture> converted_fixtures() {
  const char* path = std::getenv("SYSTOLIX_CONVERTED");
  return Archive(path ? path : SYSTOLIX_SOURCE_DIR "/tests/fixtures/converted.gz").read_all();
}

Fixture unusual_fixture(std::string_view name) { return select(name, false).front(); }

}  // namespace systolix
