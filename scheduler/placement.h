// Where each operator runs. The accelerator's limits are stated here once, for the compiler, for
// `inspect` and for the operator page.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/ir/graph.h"
#include "core/isa/target.h"

namespace systolix {

struct Placement {
  enum class Site : uint8_t {
    kArray,
    kVector,
    kTable,   // fused into its producer where there is one
    kMove,    // free where an address change is enough
    kFree,    // the same bytes under another shape
    kFolded,  // worked out at compile time, or merged into another operator
    kHost,
  };

  Site site = Site::kHost;
  std::string reason;  // why it is on the host
};

std::string_view name_of(Placement::Site site);

constexpr bool finds_index(OpKind kind) {
  return kind == OpKind::kArgMax || kind == OpKind::kArgMin;
}

// For an operator of a simplified graph.
Placement place(const Graph& graph, const Operator& op, const Hardware& hardware);

// For each operator of a graph as imported, given the same graph simplified.
std::vector<Placement> place_model(const Graph& imported, const Graph& simplified,
                                   const Hardware& hardware);

// Where a kind of operator runs on 8-bit tensors, and the reasons for which it may not.
Placement::Site usual_site(OpKind kind);
std::vector<std::string_view> limits_of(OpKind kind);

}  // namespace systolix
