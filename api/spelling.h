// The library's messages name an option as C++ does, such as ImportOptions::cut_at. The command and
// the Python package pass each message through here, so that their users read their own spelling.
#pragma once

#include <string>

namespace systolix {

enum class Caller { kCommand, kPython };

std::string respell(std::string message, Caller caller);

}  // namespace systolix
