#include "core/isa/codec.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "core/support/error.h"

namespace systolix::isa {
namespace {

static_assert(std::endian::native == std::endian::little);

// An instruction as a string of bits, in which a field may straddle two words.
template <typename Instruction>
struct Bits {
  std::array<uint64_t, Instruction::kBytes / 8> words{};

  template <typename F>
  void put(F, int64_t value) {
    constexpr int kShift = F::kOffset % 64;
    const uint64_t bits = static_cast<uint64_t>(value) & ((uint64_t{1} << F::kBits) - 1);
    words[F::kOffset / 64] |= bits << kShift;
    if constexpr (kShift + F::kBits > 64) words[F::kOffset / 64 + 1] |= bits >> (64 - kShift);
  }

  template <typename F>
  int64_t get(F) const {
    constexpr int kShift = F::kOffset % 64;
    constexpr int kSpare = 64 - F::kBits;
    uint64_t bits = words[F::kOffset / 64] >> kShift;
    if constexpr (kShift + F::kBits > 64) bits |= words[F::kOffset / 64 + 1] << (64 - kShift);
    if constexpr (F::kMin < 0) return static_cast<int64_t>(bits << kSpare) >> kSpare;
    return static_cast<int64_t>(bits << kSpare >> kSpare);
  }
};

bool is_zero_from_bit(std::span<const uint8_t> bytes, size_t first_bit) {
  const auto rest = bytes.subspan(first_bit / 8);
  return rest.empty() || (rest[0] >> first_bit % 8 == 0 &&
                          std::all_of(rest.begin() + 1, rest.end(), [](int b) { return b == 0; }));
}

[[gnu::cold]] std::string out_of_range(std::string_view instruction, std::string_view field,
                                       int64_t value, int64_t min, int64_t max) {
  return fmt::format("a {} instruction has {} = {}, which must be {} to {}", instruction, field,
                     value, min, max);
}

// Fields that share their bits take turns, by the instruction's overlay flag.
template <typename F, typename Instruction>
bool is_in_use(const Bits<Instruction>& bits) {
  if constexpr (F::kWhen == Present::kAlways) {
    return true;
  } else {
    return (bits.get(Instruction::kOverlayFlag) != 0) == (F::kWhen == Present::kWithFlag);
  }
}

}  // namespace

template <typename Instruction>
void encode(const Instruction& instruction, std::span<uint8_t> bytes) {
  SYSTOLIX_CHECK(bytes.size() >= Instruction::kBytes);
  Bits<Instruction> bits;
  Instruction::for_each_field(
      [&]<typename F>(F field, auto member) {
        const auto value = static_cast<int64_t>(member);
        if (value < F::kMin || value > F::kMax) {
          throw InternalError(
              out_of_range(Instruction::kName, field.name, value, F::kMin, F::kMax));
        }
        SYSTOLIX_CHECK(value == 0 || has_field(instruction, field),
                       "a {} instruction has a value for {}, but no such field", Instruction::kName,
                       field.name);
        bits.put(field, value);
      },
      instruction);
  std::memcpy(bytes.data(), bits.words.data(), Instruction::kBytes);
}

template <typename Instruction>
Instruction decode(std::span<const uint8_t> slot) {
  SYSTOLIX_CHECK(slot.size() >= Instruction::kBytes);
  if (!is_zero_from_bit(slot, Instruction::kUsedBits)) {
    fail("bad-instruction", "a {} instruction has a reserved bit set", Instruction::kName);
  }
  Bits<Instruction> bits;
  std::memcpy(bits.words.data(), slot.data(), Instruction::kBytes);
  Instruction instruction;
  Instruction::for_each_field(
      [&]<typename F, typename Member>(F field, Member& member) {
        if (!is_in_use<F>(bits)) return;
        const int64_t value = bits.get(field);
        if (value < F::kMin || value > F::kMax) {
          throw UserError("bad-instruction",
                          out_of_range(Instruction::kName, field.name, value, F::kMin, F::kMax));
        }
        member = static_cast<Member>(value);
      },
      instruction);
  return instruction;
}

template void encode(const WeightFetch&, std::span<uint8_t>);
template void encode(const Transfer&, std::span<uint8_t>);
template void encode(const Compute&, std::span<uint8_t>);
template WeightFetch decode(std::span<const uint8_t>);
template Transfer decode(std::span<const uint8_t>);
template Compute decode(std::span<const uint8_t>);

}  // namespace systolix::isa
