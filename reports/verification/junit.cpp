// The XML that CI servers read test results from.
#include <fmt/core.h>

#include <pugixml.hpp>
#include <sstream>

#include "reports/table.h"
#include "reports/verification/verification.h"

namespace systolix {
namespace {

// XML has no room for control characters, and a model's names need not be valid UTF-8.
std::string ascii(std::string_view text) {
  std::string result = printable_lines(text);
  std::ranges::replace_if(
      result, [](unsigned char c) { return c > '~'; }, '?');
  return result;
}

class Suite {
 public:
  explicit Suite(const std::string& name)
      : suite_(document_.append_child("testsuites").append_child("testsuite")) {
    suite_.append_attribute("name") = ascii(name).c_str();
  }

  void add(const std::string& name, const std::optional<Fault>& fault, const std::string& command) {
    ++tests_;
    pugi::xml_node test = suite_.append_child("testcase");
    test.append_attribute("classname") = suite_.attribute("name").value();
    test.append_attribute("name") = name.c_str();
    if (!fault) return;
    ++failures_;
    pugi::xml_node failure = test.append_child("failure");
    failure.append_attribute("type") = fault->code.c_str();
    failure.append_attribute("message") =
        ascii(fault->message.substr(0, fault->message.find('\n'))).c_str();
    failure.text() = ascii(fmt::format("{}\nTo repeat: {}", fault->message, command)).c_str();
  }

  std::string text() && {
    suite_.append_attribute("tests") = tests_;
    suite_.append_attribute("failures") = failures_;
    std::ostringstream stream;
    document_.save(stream, "  ");
    return stream.str();
  }

 private:
  pugi::xml_document document_;
  pugi::xml_node suite_;
  int tests_ = 0;
  int failures_ = 0;
};

}  // namespace

std::string to_junit(const ModelReport& report) {
  Suite suite(report.file);
  for (const EngineCheck& check : report.verification.checks) {
    suite.add(std::string(name_of(check.engine)), check.fault, report.command);
  }
  const std::optional<Fault>& fault = report.verification.fault;
  if (fault && fault->culprit == Fault::Culprit::kTiming)
    suite.add("cycles", fault, report.command);
  return std::move(suite).text();
}

std::string to_junit(const RandomReport& report) {
  Suite suite(fmt::format("random graphs on {}", name_of(report.engine)));
  for (const uint32_t seed : report.totals.passed) suite.add(fmt::format("seed {}", seed), {}, "");
  for (const RandomReport::Failure& failure : report.failures) {
    suite.add(fmt::format("seed {}", failure.seed), failure.fault, failure.command);
  }
  return std::move(suite).text();
}

}  // namespace systolix
