#include "core/support/temporary_folder.h"

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "core/support/error.h"

namespace systolix {

// The name has spaces, so that every test which uses one shows that such paths work.
TemporaryFolder::TemporaryFolder() {
  std::error_code error;
  std::string name = std::filesystem::temp_directory_path(error) / "systolix work XXXXXX";
  if (error || mkdtemp(name.data()) == nullptr) {
    fail("cannot-write", "cannot make a temporary folder: {}; set TMPDIR to a folder for it",
         error ? error.message() : std::strerror(errno));
  }
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace systolix
