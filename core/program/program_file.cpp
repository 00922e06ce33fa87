// The envelope of a program file: a size-prefixed FlatBuffer, and then the CRC-32 of all of that.
#include "core/program/program_file.h"

#include <zlib.h>

#include <array>
#include <cstring>

#include "core/program/program_tables.h"
#include "core/support/error.h"
#include "core/support/file.h"

namespace systolix {
namespace {

constexpr size_t kWordBytes = 4;  // of the size, of the checksum and of an identifier
constexpr size_t kIdentifierOffset = 8;

using Pieces = std::vector<std::span<const uint8_t>>;

uint32_t checksum(const Pieces& pieces) {
  uint32_t sum = 0;
  for (const std::span<const uint8_t> bytes : pieces) {
    if (!bytes.empty()) sum = crc32_z(sum, bytes.data(), bytes.size());
  }
  return sum;
}

uint32_t word_at(std::span<const uint8_t> bytes, size_t offset) {
  uint32_t word = 0;
  std::memcpy(&word, bytes.data() + offset, kWordBytes);
  return word;
}

bool has_identifier(std::span<const uint8_t> bytes, size_t offset, const char* identifier) {
  return bytes.size() >= offset + kWordBytes &&
         std::memcmp(bytes.data() + offset, identifier, kWordBytes) == 0;
}

// The FlatBuffer with its size prefix.
std::span<const uint8_t> open_envelope(std::span<const uint8_t> bytes) {
  if (looks_like_model(bytes)) {
    fail("not-a-program", "this is a model, not a program; `systolix compile` makes one from it");
  }
  if (bytes.size() < kIdentifierOffset + kWordBytes) {
    fail("truncated-program", "the file is truncated or no program: it has only {} bytes",
         bytes.size());
  }
  if (!looks_like_program(bytes)) fail("not-a-program", "this is not a Systolix program");

  const size_t expected = word_at(bytes, 0) + 2 * kWordBytes;
  if (bytes.size() < expected) {
    fail("truncated-program", "the program is truncated: it has {} of its {} bytes", bytes.size(),
         expected);
  }
  if (bytes.size() > expected) {
    fail("corrupt-program", "the program is corrupt: it has {} bytes, but should have {}",
         bytes.size(), expected);
  }
  const auto buffer = bytes.first(expected - kWordBytes);
  if (checksum({buffer}) != word_at(bytes, buffer.size())) {
    fail("corrupt-program", "the program is corrupt: its checksum does not match");
  }
  return buffer;
}

void check_version(const char* what, int found, int known) {
  if (found <= known) return;
  fail("newer-program",
       "the program has {} version {}, but this release knows up to {}; use a newer Systolix, or "
       "compile the model again",
       what, found, known);
}

// A program's file, without a copy of its constants, which are most of it. The tables end with an
// empty vector of constants, so the real ones can follow once two lengths count them.
class FileImage {
 public:
  explicit FileImage(const Program& program) : constants_(program.constants) {
    program_file::FinishSizePrefixedProgramBuffer(builder_, write_tables(builder_, program));
    const std::span tables(builder_.GetBufferPointer(), builder_.GetSize());
    set_word(tables.first(kWordBytes), tables.size() - kWordBytes + constants_.size());
    set_word(tables.last(kWordBytes), constants_.size());
    tables_ = tables;
    set_word(checksum_, checksum({tables_, constants_}));
  }

  Pieces pieces() const { return {tables_, constants_, checksum_}; }
  size_t size() const { return tables_.size() + constants_.size() + kWordBytes; }

 private:
  static void set_word(std::span<uint8_t> bytes, size_t value) {
    const auto word = static_cast<uint32_t>(value);
    std::memcpy(bytes.data(), &word, kWordBytes);
  }

  flatbuffers::FlatBufferBuilder builder_;
  std::span<const uint8_t> tables_, constants_;
  std::array<uint8_t, kWordBytes> checksum_{};
};

}  // namespace

std::vector<uint8_t> serialize_program(const Program& program) {
  const FileImage image(program);
  std::vector<uint8_t> bytes;
  bytes.reserve(image.size());
  for (const auto piece : image.pieces()) bytes.insert(bytes.end(), piece.begin(), piece.end());
  return bytes;
}

bool looks_like_program(std::span<const uint8_t> bytes) {
  return has_identifier(bytes, kIdentifierOffset, program_file::ProgramIdentifier());
}

bool looks_like_model(std::span<const uint8_t> bytes) {
  return has_identifier(bytes, kWordBytes, "TFL3");
}

Program deserialize_program(std::span<const uint8_t> bytes) {
  const std::span<const uint8_t> buffer = open_envelope(bytes);
  constexpr int kMaxDepth = 8;
  const auto max_tables = static_cast<flatbuffers::uoffset_t>(buffer.size() / kWordBytes);
  flatbuffers::Verifier verifier(buffer.data(), buffer.size(), kMaxDepth, max_tables);
  if (!program_file::VerifySizePrefixedProgramBuffer(verifier)) {
    fail("corrupt-program", "the program is corrupt: its structure is damaged");
  }
  const program_file::Program& tables = *program_file::GetSizePrefixedProgram(buffer.data());
  check_version("format", tables.format_version(), kProgramFormatVersion);
  check_version("instruction set", tables.isa_version(), isa::kVersion);
  Program program = read_tables(tables, buffer.size());
  check_program(program);
  return program;
}

int64_t write_program(const Program& program, const Sink& sink) {
  const FileImage image(program);
  for (const std::span<const uint8_t> piece : image.pieces()) sink(as_piece(piece));
  return static_cast<int64_t>(image.size());
}

int64_t save_program(const std::filesystem::path& path, const Program& program) {
  int64_t bytes = 0;
  replace_files({{path, [&](const Sink& sink) { bytes = write_program(program, sink); }}});
  return bytes;
}

Program load_program(const std::filesystem::path& path) {
  const std::vector<uint8_t> bytes = read_file(path);
  try {
    return deserialize_program(bytes);
  } catch (const UserError& error) {
    fail(error.code(), "{}: {}", path.string(), error.what());
  }
}

}  // namespace systolix
