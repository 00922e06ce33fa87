#include "core/support/yaml.h"

#include <yaml-cpp/eventhandler.h>

#include <algorithm>
#include <sstream>
#include <utility>

namespace systolix {
namespace {

// The parser takes a token that can begin no value for an empty document, and leaves it there.
class StallDetector : public YAML::EventHandler {
 public:
  void OnDocumentStart(const YAML::Mark& mark) override {
    if (std::exchange(position_, mark.pos) == mark.pos) {
      throw YAML::ParserException(mark, "a stray comma or other sign");
    }
  }

  using Mark = const YAML::Mark&;
  using Text = const std::string&;
  void OnDocumentEnd() override {}
  void OnNull(Mark, YAML::anchor_t) override {}
  void OnAlias(Mark, YAML::anchor_t) override {}
  void OnScalar(Mark, Text, YAML::anchor_t, Text) override {}
  void OnSequenceStart(Mark, Text, YAML::anchor_t, YAML::EmitterStyle::value) override {}
  void OnSequenceEnd() override {}
  void OnMapStart(Mark, Text, YAML::anchor_t, YAML::EmitterStyle::value) override {}
  void OnMapEnd() override {}

 private:
  int position_ = -1;
};

}  // namespace

std::vector<YAML::Node> load_yaml_documents(std::string text) {
  // The parser does not know lines that end in CR alone, so a comment would swallow all the rest.
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  std::istringstream stream(text);
  YAML::Parser parser(stream);
  StallDetector detector;
  while (parser.HandleNextDocument(detector)) continue;
  return YAML::LoadAll(text);
}

}  // namespace systolix
