// Keeps files that are slow to make, safely among processes that run together or get killed.
#pragma once

#include <filesystem>
#include <functional>
#include <string>

namespace systolix {

// SYSTOLIX_CACHE, or else "systolix" in the user's XDG cache folder.
std::filesystem::path default_cache_folder();

// Makes a file in the empty folder that it is given, and returns its path.
using Build = std::function<std::filesystem::path(const std::filesystem::path& folder)>;

// The file that `recipe` stands for, built unless the cache holds it undamaged. The recipe must
// spell out all that the result depends on. A checksum follows the file's own bytes, so its format
// must allow a trailer, as ELF does.
std::filesystem::path cached_file(const std::filesystem::path& cache, const std::string& recipe,
                                  const Build& build);

}  // namespace systolix
