// Rewrites of a freshly lowered network.
#pragma once

#include "scheduler/network.h"

namespace systolix {

// Moves a table into the layers that produce its input, if nothing else reads that input. What
// remains of the lookup is a plain copy. Needs every tensor still in a buffer of its own.
void fuse_lookups(Network& network);

// Removes each copy that a change of addresses can replace: either its source is produced in place
// (a concatenation), or the readers of its result read the source (a slice).
void elide_copies(Network& network);

// Who touches a buffer, as indices into Network::layers.
struct BufferUsers {
  std::vector<size_t> writers;
  std::vector<size_t> readers;  // one entry for each operand
};
std::vector<BufferUsers> find_users(const Network& network);

}  // namespace systolix
