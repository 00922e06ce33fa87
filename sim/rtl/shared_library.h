#pragma once

#include <dlfcn.h>

#include "core/support/error.h"

namespace systolix {

// The address of `symbol` in a shared library, which stays loaded until the process ends.
inline void* load_symbol(const char* library, const char* symbol) {
  void* handle = dlopen(library, RTLD_NOW | RTLD_LOCAL);
  void* address = handle == nullptr ? nullptr : dlsym(handle, symbol);
  if (address == nullptr) throw MissingToolError(fmt::format("cannot load {}", dlerror()));
  return address;
}

}  // namespace systolix
