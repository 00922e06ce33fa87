// Catch2, version 2 or 3, and the helpers that tests of every library use.
#pragma once

#if SYSTOLIX_CATCH_VERSION >= 3
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators_all.hpp>
#include <catch2/matchers/catch_matchers_string.hpp>
#else
#include <catch2/catch.hpp>
#endif

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "core/support/error.h"
#include "core/support/temporary_folder.h"

namespace systolix {

// CHECK_THAT(text, contains("part"))
inline auto contains(const std::string& part) {
#if SYSTOLIX_CATCH_VERSION >= 3
  return Catch::Matchers::ContainsSubstring(part);
#else
  return Catch::Matchers::Contains(part);
#endif
}

// The error that `action` throws. The test fails if it throws none.
Error error_of(const std::function<void()>& action);

// The folder of public models that SYSTOLIX_MODELS names. Without one, this marks the test as
// skipped, and the caller should return.
std::optional<std::filesystem::path> shared_models();

// The same for a folder of this name beside that one.
std::optional<std::filesystem::path> shared_models(const std::string& neighbour);

}  // namespace systolix
