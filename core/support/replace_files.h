// Writes several files so that either all of them change, or none does.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace systolix {

using Paths = std::vector<std::filesystem::path>;

// A file's contents are a function that hands them to a sink piece by piece, so that a large file
// is never in memory as a whole. It may be called more than once.
using Sink = std::function<void(std::string_view piece)>;
using Contents = std::function<void(const Sink& sink)>;

Contents contents_of(std::string text);
Contents contents_of_file(std::filesystem::path path);  // code: "cannot-read"

// Of a range of bytes, as a sink takes it.
template <typename Range>
std::string_view as_piece(const Range& bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

struct OutputFile {
  std::filesystem::path path;
  Contents contents;
};

// Writes `files` in order, and removes `obsolete`. Missing folders are made. A replaced file keeps
// its mode, a link stays and its target is replaced, and a device or a pipe is written in place.
// Code: "cannot-write".
void replace_files(const std::vector<OutputFile>& files, const Paths& obsolete = {});

// The file that writing to `path` would replace, whether or not it exists yet.
std::filesystem::path follow_links(std::filesystem::path path);

}  // namespace systolix
