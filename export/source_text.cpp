#include "export/source_text.h"

#include <algorithm>
#include <cctype>

#include "core/support/error.h"

namespace systolix {
namespace {

// An octal escape ends after three digits, whatever follows it.
void append_escape(std::string& text, uint8_t byte) {
  text += '\\';
  for (const int shift : {6, 3, 0}) text += static_cast<char>('0' + (byte >> shift & 7));
}

}  // namespace

std::string fill_template(std::string_view name, const Substitutions& substitutions) {
  const std::vector<SourceFile> templates = embedded_templates();
  const auto found = std::find_if(templates.begin(), templates.end(),
                                  [&](const SourceFile& file) { return file.name == name; });
  SYSTOLIX_CHECK(found != templates.end(), "{}", name);
  std::string text = found->text;
  for (const auto& [key, value] : substitutions) {
    const std::string mark = fmt::format("@{}@", key);
    for (size_t at = text.find(mark); at != std::string::npos;
         at = text.find(mark, at + value.size())) {
      text.replace(at, mark.size(), value);
    }
  }
  return text;
}

std::string c_string(std::string_view text) {
  constexpr std::string_view kHarmless = " _-.,:;/";
  std::string literal = "\"";
  for (const char letter : text) {
    const auto byte = static_cast<uint8_t>(letter);
    if (std::isalnum(byte) != 0 || kHarmless.find(letter) != std::string_view::npos) {
      literal += letter;
    } else {
      append_escape(literal, byte);
    }
  }
  return literal + '"';
}

void write_c_bytes(std::span<const uint8_t> bytes, const Sink& sink) {
  constexpr size_t kBytesPerLine = 23;
  constexpr size_t kPieceBytes = 1 << 16;
  std::string piece = "\n    \"";
  for (size_t i = 0; i < bytes.size(); ++i) {
    if (i > 0 && i % kBytesPerLine == 0) piece += "\"\n    \"";
    append_escape(piece, bytes[i]);
    if (piece.size() < kPieceBytes) continue;
    sink(piece);
    piece.clear();
  }
  sink(piece + '"');
}

void add_sources(std::vector<OutputFile>& files, const std::vector<SourceFile>& sources,
                 const std::filesystem::path& folder) {
  for (const auto& [name, text] : sources) files.push_back({folder / name, contents_of(text)});
}

}  // namespace systolix
