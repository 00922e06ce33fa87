// JSON that several commands' reports share. The library is slow to compile, so few files include
// this one.
#pragma once

#include <nlohmann/json.hpp>

#include "cli/reports.h"

namespace systolix::cli {

using Json = nlohmann::ordered_json;

std::string dump(const Json& json);
std::string dump_compact(const Json& json);

template <typename T, typename Convert>
Json array_of(const std::vector<T>& items, Convert convert) {
  Json array = Json::array();
  for (const T& item : items) array.push_back(convert(item));
  return array;
}

Json tensor_json(const ProgramTensor& tensor);
Json operator_json(const ModelOperator& op);
Json cycles_json(const CycleReport& report);

}  // namespace systolix::cli
