#include "tests/support/test.h"

#include <cstdlib>

namespace systolix {

Error error_of(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error;
  }
  throw std::logic_error("expected an error, but there was none");
}

std::optional<std::filesystem::path> shared_models() {
  const char* folder = std::getenv("SYSTOLIX_MODELS");
  if (folder != nullptr && *folder != '\0') return folder;
  WARN("skipped: SYSTOLIX_MODELS is not set");
  return std::nullopt;
}

std::optional<std::filesystem::path> shared_models(const std::string& neighbour) {
  const std::optional<std::filesystem::path> models = shared_models();
  if (!models) return std::nullopt;
  const std::filesystem::path folder = *models / ".." / neighbour;
  if (is_directory(folder)) return folder;
  WARN("skipped: there is no " << folder);
  return std::nullopt;
}

}  // namespace systolix
