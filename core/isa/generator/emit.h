// The text of each generated file.
#pragma once

#include <fmt/core.h>

#include <cctype>
#include <string>
#include <utility>

#include "core/isa/generator/description.h"

namespace systolix::isa_generator {

std::string emit_cpp(const Description& isa);
std::string emit_c(const Description& isa);
std::string emit_systemverilog(const Description& isa);

// The page with fresh tables.
std::string emit_markdown(const Description& isa, std::string page);

constexpr const char* kNotice =
    "Generated from core/isa/isa.yaml by the build target regenerate-isa. Do not edit.";

struct Lines {
  std::string text;

  template <typename... Args>
  void operator()(fmt::format_string<Args...> format, Args&&... args) {
    text += fmt::format(format, std::forward<Args>(args)...) + '\n';
  }
};

inline std::string upper(std::string name) {
  for (char& letter : name) letter = static_cast<char>(std::toupper(letter));
  return name;
}

}  // namespace systolix::isa_generator
