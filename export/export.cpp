#include "export/export.h"

#include "core/support/error.h"
#include "core/support/file.h"

namespace systolix {

void write_export(const std::vector<SourceFile>& files, const std::filesystem::path& folder) {
  const auto exists = [&](const SourceFile& file) {
    std::error_code ignored;
    return std::filesystem::exists(folder / file.name, ignored);
  };
  const SourceFile& readme = files.front();
  const std::string title = readme.text.substr(0, readme.text.find('\n'));
  if (!exists(readme) || !read_text_file(folder / readme.name).starts_with(title)) {
    for (const SourceFile& file : files) {
      if (!exists(file)) continue;
      fail("cannot-write", "'{}' exists and is not from an export; choose another folder",
           (folder / file.name).string());
    }
  }
  write_sources(files, folder);
}

}  // namespace systolix
