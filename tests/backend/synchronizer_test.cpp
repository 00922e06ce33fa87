#include "backend/synchronizer.h"

#include "core/isa/target_file.h"
#include "tests/support/test.h"

namespace systolix {
namespace {

using isa::TransferOp;

isa::Transfer move(TransferOp op, int32_t address) {
  return {.op = op,
          .region = op == TransferOp::kLoad ? isa::Region::kInputs : isa::Region::kOutputs,
          .offset = address,
          .address = address,
          .length = 16};
}

isa::Compute copy(int32_t from, int32_t to) {
  return {.op = isa::ComputeOp::kAdd,
          .source = from,
          .scalar = 1,
          .init = isa::Init::kZero,
          .finish = true,
          .destination = to,
          .lanes = 16,
          .tail_lanes = 16};
}

// Two chunks, each loaded, copied and stored in turn.
Streams two_chunks(const Hardware& hardware, int32_t results) {
  Synchronizer synchronizer(hardware);
  for (const int32_t chunk : {0, 64}) {
    synchronizer.add(move(TransferOp::kLoad, chunk));
    synchronizer.add(copy(chunk, results + chunk));
    synchronizer.add(move(TransferOp::kStore, results + chunk));
  }
  return synchronizer.finish();
}

}  // namespace

TEST_CASE("the next chunk loads while this one is computed", "[backend]") {
  const Hardware hardware = load_target().hardware;
  const Streams streams = two_chunks(hardware, hardware.bank_bytes);
  check_hazards(streams, hardware);
  CHECK(streams.transfers[1].op == TransferOp::kLoad);
  CHECK(streams.transfers[1].compute_tokens == 0);
  CHECK(streams.computes[1].store_tokens == 0);
  CHECK(streams.computes[1].overlap == 1);
}

TEST_CASE("engines take turns at one bank", "[backend]") {
  const Hardware hardware = load_target().hardware;
  Streams streams = two_chunks(hardware, 1024);
  check_hazards(streams, hardware);
  CHECK(streams.transfers[1].compute_tokens == 1);
  REQUIRE(streams.computes[1].store_tokens == 1);

  streams.computes[1].store_tokens = 0;
  CHECK(error_of([&] { check_hazards(streams, hardware); }).code() == "missing-token");
}

TEST_CASE("more tokens than a field holds are taken by waits", "[backend]") {
  const Hardware hardware = load_target().hardware;
  Synchronizer synchronizer(hardware);
  for (int i = 0; i < 600; ++i) synchronizer.add(move(TransferOp::kLoad, 0));
  for (int i = 0; i < 5000; ++i) synchronizer.add(copy(0, hardware.bank_bytes));
  synchronizer.add(move(TransferOp::kStore, hardware.bank_bytes));
  const Streams streams = synchronizer.finish();
  check_hazards(streams, hardware);
  CHECK(streams.computes.size() == 5002);
  CHECK(streams.transfers.size() == 602);
  CHECK(streams.transfers[600].compute_tokens + streams.transfers[601].compute_tokens == 5002);
}

}  // namespace systolix
