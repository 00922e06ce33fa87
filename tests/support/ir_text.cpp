#include "tests/support/ir_text.h"

#include "core/support/text.h"
#include "scheduler/text/text.h"
#include "scheduler/verifiers/verifiers.h"

namespace systolix {
namespace {

std::string side_of(std::string_view diff, char other_side) {
  std::string text;
  for_each_line(diff, "diff", "bad-diff", [&](std::string_view line, int /*number*/) {
    if (!line.empty() && line.front() != other_side) text.append(line.substr(2)) += '\n';
  });
  return text;
}

}  // namespace

std::string text_before(std::string_view diff) { return side_of(diff, '+'); }
std::string text_after(std::string_view diff) { return side_of(diff, '-'); }

std::string text_of(std::string_view text) {
  std::string result;
  for_each_line(text, "text", "bad-text", [&](std::string_view line, int /*number*/) {
    if (!line.empty()) result.append(line.substr(0, line.find("  #"))) += '\n';
  });
  return result;
}

Schedule schedule_of(std::string_view network, const Target& target) {
  Network parsed = parse_network(network);
  verify(parsed);
  Schedule schedule = make_schedule({}, std::move(parsed), target);
  verify(schedule, {}, target.hardware);
  verify(Operations{schedule, target});
  return schedule;
}

}  // namespace systolix
