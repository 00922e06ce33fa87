#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace systolix {

// KEY=VALUE overrides that choose an external memory at random.
std::vector<std::string> random_memory(uint32_t seed);

// Those that choose valid hardware at random. Most of it has little room on chip.
std::vector<std::string> random_hardware(uint32_t seed);

}  // namespace systolix
