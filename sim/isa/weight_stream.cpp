#include "sim/isa/weight_stream.h"

#include "sim/isa/lanes.h"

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

const uint8_t* WeightStream::take_row() {
  if (bytes_left() == 0) {
    fault("weight-stream", "it would wait forever for weights: the stream ends after {} bytes",
          total_bytes_);
  }
  if (run_.empty()) {
    run_ = constants_.subspan(fetches_.front().offset, fetches_.front().length);
    fetches_ = fetches_.subspan(1);
  }
  const uint8_t* row = run_.data();
  run_ = run_.subspan(row_bytes_);
  taken_bytes_ += row_bytes_;
  return row;
}

void WeightStream::end_tile() {
  while (taken_bytes_ % bus_bytes_ != 0) take_row();
}

}  // namespace systolix::isa_model
