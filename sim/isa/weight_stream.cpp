#include "sim/isa/weight_stream.h"

#include <utility>

#include "core/support/arithmetic.h"

namespace systolix::isa_model {

WeightStream::WeightStream(std::span<const isa::WeightFetch> fetches,
                           std::span<const uint8_t> constants, const Hardware& hardware)
    : fetches_(fetches),
      constants_(constants),
      row_bytes_(hardware.columns),
      bus_bytes_(hardware.bus_bytes) {
  const int word = hardware.weight_word();
  for (size_t index = 0; index < fetches.size(); ++index) {
    const auto [offset, length] = fetches[index];
    if (length == 0 || offset % word != 0 || length % word != 0) {
      fault("illegal-instruction",
            "weight fetch {}: {} bytes at {} are not whole words of {} bytes", index, length,
            offset, word);
    }
    if (offset + length > std::ssize(constants)) {
      fault("out-of-range", "weight fetch {}: {} bytes at {} lie outside the {} bytes of constants",
            index, length, offset, constants.size());
    }
    total_bytes_ += length;
  }
}

std::span<const uint8_t> WeightStream::take_rows(int count) {
  const size_t bytes = static_cast<size_t>(count) * row_bytes_;
  if (std::cmp_less(bytes_left(), bytes)) {
    fault("weight-stream", "it would wait forever for weights: the stream ends after {} bytes",
          total_bytes_);
  }
  taken_bytes_ += static_cast<int64_t>(bytes);
  const auto take = [&](size_t length) {
    return std::exchange(run_, run_.subspan(length)).first(length);
  };
  if (bytes <= run_.size()) return take(bytes);

  joined_.clear();
  while (joined_.size() < bytes) {
    if (run_.empty()) {
      run_ = constants_.subspan(fetches_.front().offset, fetches_.front().length);
      fetches_ = fetches_.subspan(1);
    }
    const std::span<const uint8_t> piece = take(std::min(run_.size(), bytes - joined_.size()));
    joined_.insert(joined_.end(), piece.begin(), piece.end());
  }
  return joined_;
}

Lanes<int32_t> WeightStream::take_words() {
  Lanes<int32_t> words{};
  for (int shift = 0; shift < 32; shift += 8) {
    for (int lane = 0; const uint8_t byte : take_rows(1)) words[lane++] |= byte << shift;
  }
  return words;
}

void WeightStream::end_pass() {
  while (taken_bytes_ != round_up_pow2(taken_bytes_, bus_bytes_)) take_rows(1);
}

}  // namespace systolix::isa_model
