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

TemporaryFolder::TemporaryFolder() {
  std::string name = std::filesystem::temp_directory_path() / "systolix test XXXXXX";
  SYSTOLIX_CHECK(mkdtemp(name.data()) != nullptr, "cannot make '{}'", name);
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace systolix
