// Some layers keep a number for each row in the lane registers, such as its maximum. They work on
// a block of rows at a time, with one line of a nest for each row. Rows lie in one of two ways:
//
//     across the lanes    the row is a pixel's channels, and takes a step for each vector. Its
//                         number is spread: row 17 has lane 1 of the second register, on 16 lanes.
//     one in each lane    the row runs along x, and takes a step for each element. A line then is
//                         as many rows as there are channels, each with its own lane's register.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "scheduler/layer.h"

namespace systolix {

class RowBlock {
 public:
  // Where an operand's lines lie.
  struct Lines {
    int64_t address = 0;
    int64_t stride = 0;
    int64_t element_stride = 0;  // along the row
  };

  // `row_axis` is kC for rows across the lanes, and kX for one in each lane. `lines` has the
  // inputs, and then the output.
  RowBlock(int row_axis, int64_t count, int64_t channels, std::vector<Lines> lines,
           const Hardware& hardware)
      : row_axis_(row_axis),
        count_(count),
        channels_(channels),
        lines_(std::move(lines)),
        columns_(hardware.columns) {}

  int64_t count() const { return count_; }
  const Lines& input(size_t operand) const { return lines_[operand]; }

  isa::RegisterMap map() const;
  int64_t registers() const;  // of each run

  // Makes the nest's loops go over `length` elements of each row, and write those of the output.
  void shape(Nest& nest, int64_t length) const;

  // A sweep for such a nest over an input's rows, from their element `first` on.
  Sweep sweep(const Nest& nest, size_t operand, const Encoding& encoding, int64_t first = 0) const;

  // A nest that totals some `elements` of each row of input 0.
  Nest total(isa::Total kind, Register result, const Encoding& encoding, Span elements,
             bool continues) const;

  // For rows across the lanes: moves each row's number from an input, or to the output, as a
  // little-endian integer of 4 or 8 bytes. Only a positive number can be stored in 8.
  Nest load(Register result, size_t operand) const;
  void store(Register source, int64_t bytes, std::vector<Nest>& nests) const;

 private:
  int row_axis_;
  int64_t count_;
  int64_t channels_;
  std::vector<Lines> lines_;
  int64_t columns_;
};

// How many lines have room in a run of so many registers.
int64_t lines_in(int64_t registers, int row_axis, const Hardware& hardware);

// Cuts a chunk's rows into blocks of at most `most` lines. An input with an extent of 1 repeats.
void for_each_row_block(int row_axis, int64_t most, std::span<const Placed> sources,
                        const Placed& destination, const Hardware& hardware,
                        const std::function<void(const RowBlock&)>& visit);

// A nest that puts `entries` int32s from `address` on in every lane's accumulators, `lines` times
// over.
Nest fill_accumulators(int64_t address, int64_t entries, int64_t lines = 1);

}  // namespace systolix
