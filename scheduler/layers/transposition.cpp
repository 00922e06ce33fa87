#include "scheduler/layers/transposition.h"

#include <algorithm>
#include <array>

namespace systolix {
namespace {

class Squares {
 public:
  Squares(const Transposition& copy, const Nest& bare, const Encoding& encoding,
          const Hardware& hardware)
      : copy_(copy), bare_(bare), encoding_(encoding), largest_(hardware.transposer_size()) {}

  // Fills the rectangle with the largest squares that fit, and the two strips that they leave with
  // smaller ones. On 16 lanes, [98,64] takes 6x4 squares of 16, and then 32 squares of 2.
  void cover(Span rows, Span columns) {
    const int64_t size = std::min({largest_, rows.count, columns.count});
    if (size == 0) return;
    const int64_t height = rows.count / size * size, width = columns.count / size * size;
    add({rows.begin, height}, {columns.begin, width}, size);
    cover({rows.begin, height}, {columns.begin + width, columns.count - width});
    cover({rows.begin + height, rows.count - height}, columns);
  }

  std::vector<Nest> take() { return std::move(nests_); }

 private:
  // A line is one square. The longest of the three loops over squares becomes the nest's y loop.
  void add(Span rows, Span columns, int64_t size) {
    const auto in_squares = [&](const CopyLoop& loop, Span span) {
      return CopyLoop{span.count / size, loop.source_stride * size, loop.destination_stride * size};
    };
    std::array loops{copy_.matrices, in_squares(copy_.rows, rows),
                     in_squares(copy_.columns, columns)};
    std::ranges::stable_sort(loops, std::greater{}, &CopyLoop::count);
    const auto& [y, middle, outer] = loops;

    Nest first = bare_;
    first.groups = 1;
    first.count_y = y.count;
    first.count_x = first.lanes = first.tail_lanes = size;
    first.destination += rows.begin + columns.begin * copy_.columns.destination_stride;
    first.y_stride = y.destination_stride;
    first.x_stride = copy_.columns.destination_stride;
    first.finish.zero = 0;  // the transposer takes none off
    Sweep& sweep = first.sweeps.emplace_back();
    sweep.op = isa::ComputeOp::kTranspose;
    sweep.source = copy_.source + rows.begin * copy_.rows.source_stride + columns.begin;
    sweep.y.stride = y.source_stride;
    sweep.x.stride = copy_.rows.source_stride;
    sweep.is_unsigned = encoding_.is_unsigned;

    for (int64_t i = 0; i < outer.count; ++i) {
      for (int64_t j = 0; j < middle.count; ++j) {
        Nest& nest = nests_.emplace_back(first);
        nest.destination += i * outer.destination_stride + j * middle.destination_stride;
        nest.sweeps[0].source += i * outer.source_stride + j * middle.source_stride;
      }
    }
  }

  const Transposition& copy_;
  const Nest& bare_;
  Encoding encoding_;
  int64_t largest_;
  std::vector<Nest> nests_;
};

}  // namespace

std::vector<Nest> transposing_nests(const Transposition& copy, const Nest& bare,
                                    const Encoding& encoding, const Hardware& hardware) {
  Squares squares(copy, bare, encoding, hardware);
  squares.cover({0, copy.rows.count}, {0, copy.columns.count});
  return squares.take();
}

}  // namespace systolix
