// What happens between two steps of a compile: nothing, unless CompileOptions asks for it.
#pragma once

#include <fmt/format.h>

#include <string_view>

#include "api/compile.h"
#include "core/support/environment.h"
#include "core/support/error.h"

namespace systolix {

class Stages {
 public:
  explicit Stages(const CompileOptions& options)
      : options_(options),
        checks_(options.checks_stages || environment("SYSTOLIX_CHECK_STAGES").has_value()) {}

  // Each IR has a to_text, and a verify that may need some context. The text comes first, so that a
  // stage that is wrong can be looked at.
  template <typename Ir, typename... Context>
  void reach(std::string_view name, const Ir& ir, const Context&... context) {
    ++count_;
    if (options_.show_stage) {
      options_.show_stage(fmt::format("{:02}-{}.txt", count_, name), to_text(ir));
    }
    if (!checks_) return;
    try {
      verify(ir, context...);
    } catch (const Error& error) {
      fail_internal("stage {} of the compiler, {}, is wrong: {}", count_, name, error.what());
    }
  }

 private:
  const CompileOptions& options_;
  bool checks_;
  int count_ = 0;
};

}  // namespace systolix
