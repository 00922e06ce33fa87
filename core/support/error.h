// Every failure is an exception of one of four types, which tell whose fault it is.
#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace systolix {

class Error : public std::runtime_error {
 public:
  // A stable name for the cause, such as "unsupported-operator", for tests and scripts.
  const std::string& code() const { return code_; }
  int exit_status() const { return exit_status_; }

 protected:
  Error(std::string_view code, const std::string& message, int exit_status)
      : std::runtime_error(message), code_(code), exit_status_(exit_status) {}

 private:
  std::string code_;
  int exit_status_;
};

// A run gave a wrong result or hung.
struct RunError : Error {
  RunError(std::string_view code, const std::string& message) : Error(code, message, 1) {}
};

// Bad input or usage. The message names the cause and, where there is one, a way out.
struct UserError : Error {
  UserError(std::string_view code, const std::string& message) : Error(code, message, 2) {}
};

// A program that Systolix calls is not installed.
struct MissingToolError : Error {
  explicit MissingToolError(const std::string& message) : Error("missing-tool", message, 3) {}
};

// A bug in Systolix.
struct InternalError : Error {
  explicit InternalError(const std::string& message) : Error("internal", message, 3) {}
};

template <typename... Args>
[[noreturn]] void fail(std::string_view code, fmt::format_string<Args...> format, Args&&... args) {
  throw UserError(code, fmt::format(format, std::forward<Args>(args)...));
}

template <typename... Args>
[[noreturn]] void fail_internal(fmt::format_string<Args...> format, Args&&... args) {
  throw InternalError(fmt::format(format, std::forward<Args>(args)...));
}

[[noreturn]] void fail_check(const char* file, int line, const char* condition,
                             const std::string& detail = {});

}  // namespace systolix

// States an invariant, in every build type. A format string and its arguments may follow; they are
// evaluated only on failure.
#define SYSTOLIX_CHECK(condition, ...)                      \
  ((condition) ? static_cast<void>(0)                       \
               : ::systolix::fail_check(__FILE__, __LINE__, \
                                        #condition __VA_OPT__(, ::fmt::format(__VA_ARGS__))))
