#include "backend/instructions.h"

#include "core/isa/hazards.h"
#include "core/isa/pass_rows.h"
#include "core/program/assembly.h"
#include "core/support/error.h"

namespace systolix {
namespace {

void verify_weights(const Streams& streams, const Program& program) {
  int64_t fetched = 0, taken = 0;
  for (const isa::WeightFetch& fetch : streams.weights) {
    SYSTOLIX_CHECK(fetch.offset + fetch.length <= std::ssize(program.constants),
                   "a weight fetch lies outside the constants");
    fetched += fetch.length;
  }
  for (const isa::Compute& compute : streams.computes) {
    taken += weight_stream_bytes(compute, program.target.hardware);
  }
  SYSTOLIX_CHECK(fetched == taken, "{} bytes of weights are fetched, but {} are taken", fetched,
                 taken);
}

}  // namespace

std::string to_text(const Instructions& instructions) {
  return disassemble(instructions.program, Listing::kBrief);
}

void verify(const Instructions& instructions) {
  const Program& program = instructions.program;
  for (const Segment* segment : program.segments()) {
    const Streams streams = decode_streams(program, *segment);
    const bool all_start = check_hazards(streams, program.target.hardware);
    SYSTOLIX_CHECK(all_start, "an instruction waits for a token that never comes");
    verify_weights(streams, program);
  }
}

}  // namespace systolix
