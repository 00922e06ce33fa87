#include "core/support/temporary_folder.h"

#include <cerrno>
#include <cstdlib>

#include "core/support/error.h"

namespace systolix {
namespace {

namespace fs = std::filesystem;

// The name has spaces, so that every test which uses one shows that such paths work.
fs::path make_folder_in(const fs::path& parent, std::error_code& error) {
  std::string name = parent / "systolix work XXXXXX";
  if (mkdtemp(name.data()) == nullptr) error.assign(errno, std::generic_category());
  return name;
}

}  // namespace

TemporaryFolder::TemporaryFolder() {
  std::error_code error;
  const fs::path parent = fs::temp_directory_path(error);
  if (!error) path_ = make_folder_in(parent, error);
  if (error) {
    fail("cannot-write", "cannot make a temporary folder: {}; set TMPDIR to a folder for it",
         error.message());
  }
}

TemporaryFolder::TemporaryFolder(const fs::path& parent) {
  std::error_code error;
  path_ = make_folder_in(parent, error);
  if (error) {
    fail("cannot-write", "cannot make a folder in '{}': {}", parent.string(), error.message());
  }
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace systolix
