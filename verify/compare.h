// An engine's tensors against the reference's.
#pragma once

#include <limits>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sim/session/session.h"
#include "verify/expectation.h"
#include "verify/spool.h"

namespace systolix {

// The compute instruction that put an element into the scratchpad.
struct Writer {
  int segment = 0;
  int instruction = 0;
  std::optional<int64_t> cycle;  // the isa engine keeps no time
};

// The first wrong element of a tensor.
struct Mismatch {
  std::optional<ModelOperator> producer;  // none for an input or a constant
  TensorId tensor = 0;
  std::string tensor_name;
  Shape element;     // its coordinates
  int64_t byte = 0;  // and its offset
  double expected = 0;
  double actual = 0;
  int64_t wrong_elements = 0;
  int64_t elements = 0;
};

struct Comparison {
  int compared = 0;  // operators' results, the outputs among them
  // Those whose results never exist on the engine, since they are fused away.
  std::vector<ModelOperator> unseen;
  std::optional<Mismatch> mismatch;  // the earliest in the model
};

struct Verdict {
  Comparison comparison;
  // Of the wrong element. None if it was right on chip, or if no compute instruction wrote it.
  std::optional<Writer> writer;
};

// Watches one run, and checks each piece as it comes. It keeps only the wrong pieces of the wrong
// tensor that comes first in the model, and those in a file. Bytes that the engine never has are
// passed over.
class Comparer : public TensorWatcher {
 public:
  explicit Comparer(const Expectation& expectation);

  void see_piece(const Piece& piece) override;
  void see_whole(TensorId id, const Value& value) override;

  // Once the run has ended.
  Verdict judge(const Program& program, const Execution& execution) const;

 private:
  struct Result {
    int position = 0;  // among the results of all operators
    bool is_seen = false;
  };

  struct WrongPiece {
    Probe probe;
    Interval extent;                    // of the probe
    std::optional<Interval> in_spool;   // the bytes of a piece from the chip, in the probe's order
    Bytes whole;                        // or else those of a tensor from external memory
    std::vector<int64_t> write_cycles;  // parallel to the bytes, or empty
  };

  // Whether the piece is wrong, and no earlier tensor is. Forgets the pieces of any later one.
  bool is_evidence(const Piece& piece);

  // Calls visit(offset in the tensor, index in the piece, byte) for each wrong byte within a band.
  template <typename Visit>
  void for_each_wrong_byte(const WrongPiece& piece, const Band& expected, const Visit& visit) const;

  // Both are about the tensor of the wrong pieces.
  void examine(const Program& program, const Recording& recording, Verdict& verdict) const;
  std::optional<Writer> find_writer(const Program& program, const Recording& recording,
                                    const Band& element) const;

  const Expectation& expectation_;
  std::map<TensorId, Result> results_;
  int first_wrong_position_ = std::numeric_limits<int>::max();
  int64_t first_wrong_byte_by_ = std::numeric_limits<int64_t>::max();  // at this offset or before
  std::vector<WrongPiece> wrong_pieces_;
  std::optional<Spool> spool_;
};

}  // namespace systolix
