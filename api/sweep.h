// The targets that an exploration tries. Private to api/explore.cpp.
#pragma once

#include <vector>

#include "api/explore.h"

namespace systolix {

// The base with every combination of the values that the options vary. A combination that is no
// valid target has its error. A value that no target could have is thrown, as "bad-target".
std::vector<ExploredTarget> sweep_around(const TargetChoice& base, const ExploreOptions& options);

// The index of the point that has this target, which is added if there is none.
size_t find_or_add(const Target& target, std::vector<ExploredTarget>& points);

}  // namespace systolix
