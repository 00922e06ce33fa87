#include "sim/rtl/options.h"

#include "core/support/environment.h"
#include "core/support/error.h"
#include "core/support/text.h"

namespace systolix {
namespace {

int number_from(const char* variable) {
  const std::string text = environment(variable).value_or("0");
  const int number = parse_integer(text).value_or(-1);
  if (number < 0) {
    fail("bad-environment", "{} is '{}'; it must be a number from 0 to 2147483647", variable, text);
  }
  return number;
}

}  // namespace

RtlOptions RtlOptions::from_environment() {
  return {
      .cache = {},
      .sources = environment("SYSTOLIX_RTL_DIR").value_or(""),
      .trace = environment("SYSTOLIX_TRACE").value_or(""),
      .assertions = number_from("SYSTOLIX_ASSERT") != 0,
      .state_seed = number_from("SYSTOLIX_RANDOM_STATE"),
      .stall_seed = number_from("SYSTOLIX_RANDOM_STALLS"),
      .notify = [](const std::string& message) { fmt::print(stderr, "{}\n", message); },
      .observe = {},
  };
}

}  // namespace systolix
