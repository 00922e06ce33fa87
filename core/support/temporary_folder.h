#pragma once

#include <filesystem>

namespace systolix {

// An empty folder that lasts as long as the object. Code: "cannot-write".
class TemporaryFolder {
 public:
  TemporaryFolder();  // in the system's folder for them
  explicit TemporaryFolder(const std::filesystem::path& parent);
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

}  // namespace systolix
