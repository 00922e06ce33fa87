#include "sim/rtl/hang.h"

#include "tests/support/test.h"

namespace systolix {
namespace {

TEST_CASE("a hang is explained by what each engine lacks", "[sim]") {
  Streams streams;
  streams.weights.resize(2);
  streams.transfers = {{.op = isa::TransferOp::kLoad}, {.op = isa::TransferOp::kStore}};
  streams.transfers[1].compute_tokens = 1;
  streams.computes.resize(1);
  streams.computes[0].load_tokens = 1;

  const std::string lost_load = explain_hang(streams, {.issued = {2, 1, 0}});
  CHECK_THAT(lost_load, contains("weight engine has requested all"));
  CHECK_THAT(lost_load, contains("instruction 0, a load, which never finishes"));
  CHECK_THAT(lost_load, contains("waits for transfer instruction 0, a load"));

  const std::string lost_weights =
      explain_hang(streams, {.issued = {1, 1, 0}, .loads = 1, .lacks_weights = true});
  CHECK_THAT(lost_weights, contains("is at fetch 1 of 2"));
  CHECK_THAT(lost_weights, contains("instruction 1 of 2, and waits for compute instruction 0"));
  CHECK_THAT(lost_weights, contains("waits for weights"));

  const std::string lost_token =
      explain_hang(streams, {.issued = {2, 1, 1}, .loads = 1, .computes = 1});
  CHECK_THAT(lost_token, contains("since it has its tokens"));
  CHECK_THAT(lost_token, contains("compute engine has finished"));
}

}  // namespace
}  // namespace systolix
