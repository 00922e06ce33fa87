// Rewrites of a freshly lowered network.
#pragma once

#include <array>
#include <string_view>

#include "scheduler/network.h"

namespace systolix {

// Moves a table into the layers that produce its input, if nothing else reads that input. What
// remains of the lookup is a plain copy. Needs every tensor still in a buffer of its own.
void fuse_lookups(Network& network, const Hardware& hardware);

// Removes each copy that a change of addresses can replace: either its source is produced in place
// (a concatenation), or the readers of its result read the source (a slice). Neighbouring copies of
// neighbouring channels count as one.
void elide_copies(Network& network, const Hardware& hardware);

// Lets wide lanes add up each pixel's results as they make them, if nothing else reads those. That
// saves a layer norm the pass over its squares.
void fuse_sums(Network& network, const Hardware& hardware);

// Turns copies that would move one byte a cycle into convolutions with weights of 0 and 1, which
// gather a whole vector from a few reads. A transposition keeps a copy as its second step.
void permute_on_array(Network& network, const Hardware& hardware);

// An output that later layers read would make a round trip through external memory. A small one is
// computed in a private buffer instead, and copied out.
void keep_outputs_on_chip(Network& network, const Hardware& hardware);

// Where memory is short, reorders independent layers if that lowers the peak of live bytes.
void order_branches(Network& network, const Hardware& hardware);

// Gives each part of a buffer that was made in parts a buffer of its own, and runs the layers on
// one part before those on the next. That is how attention's scores stay on chip.
void separate_parts(Network& network, const Hardware& hardware);

struct NetworkPass {
  std::string_view name;
  void (*run)(Network&, const Hardware&);
};

// In the order of running.
inline constexpr std::array<NetworkPass, 7> kNetworkPasses{{
    {"fuse_lookups", fuse_lookups},  // first, since it leaves copies behind
    {"elide_copies", elide_copies},
    {"fuse_sums", fuse_sums},
    {"permute_on_array", permute_on_array},
    {"keep_outputs_on_chip", keep_outputs_on_chip},  // after elide_copies, which would undo it
    {"order_branches", order_branches},
    {"separate_parts", separate_parts},  // last, since it too chooses an order
}};

}  // namespace systolix
