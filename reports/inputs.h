#pragma once

#include <string>

namespace systolix {

// Which file or folder feeds an input.
struct InputFile {
  size_t index = 0;  // among the model's inputs
  std::string name;
  std::string file;

  bool operator==(const InputFile&) const = default;
};

}  // namespace systolix
