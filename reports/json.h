// JSON that several reports share. Scripts rely on its keys. The library is slow to compile, so few
// files include this one.
#pragma once

#include <nlohmann/json.hpp>

#include "reports/cycles.h"
#include "reports/inputs.h"

namespace systolix {

using Json = nlohmann::ordered_json;

std::string dump(const Json& json);
std::string dump_compact(const Json& json);

template <typename T, typename Convert = std::identity>
Json or_null(const std::optional<T>& value, Convert convert = {}) {
  return value ? Json(convert(*value)) : Json();
}

template <typename T, typename Convert>
Json array_of(const std::vector<T>& items, Convert convert) {
  Json array = Json::array();
  for (const T& item : items) array.push_back(convert(item));
  return array;
}

Json target_json(const Target& target);
Json quantization_json(const Quantization& quantization);
Json input_file_json(const InputFile& input);
Json tensor_json(const ProgramTensor& tensor);
Json operator_json(const ModelOperator& op);
Json host_work_json(const HostWork& work);
Json cycles_json(const CycleReport& report);

}  // namespace systolix
