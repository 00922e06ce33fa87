#pragma once

#include <string>
#include <string_view>

namespace systolix {

// A self-contained HTML page, which the named script of this folder draws from `json`.
std::string make_page(std::string_view script, std::string_view json);

}  // namespace systolix
