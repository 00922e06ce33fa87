// Text files that Systolix carries with it (see cmake/embed.cmake), or makes for other tools.
#pragma once

#include <string>

namespace systolix {

struct SourceFile {
  std::string name;  // a relative path
  std::string text;
};

}  // namespace systolix
