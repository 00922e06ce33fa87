// The keys of a target file and their allowed values.
#pragma once

#include <map>
#include <string>

#include "core/isa/target.h"

namespace systolix {

struct TargetSettings {
  HardwareChoices hardware;
  MemoryTiming memory;
  double clock_mhz = 0;
  std::string part;
  std::map<std::string, std::string> values;   // the text of each key that was set
  std::map<std::string, std::string> origins;  // and where, for errors

  // `key` is dotted, as in "array.rows".
  void set(const std::string& key, const std::string& value, const std::string& origin);
};

// Whether `key` holds other keys, as "array" does.
bool is_section(const std::string& key);

// The text of each key's value, from which the same hardware is derived again.
std::map<std::string, std::string> key_values(const Target& target);

}  // namespace systolix
