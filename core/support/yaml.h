#pragma once

#include <yaml-cpp/yaml.h>

#include <string>
#include <vector>

namespace systolix {

// YAML::LoadAll, made safe: on its own, it never returns from a comma outside brackets.
std::vector<YAML::Node> load_yaml_documents(std::string text);

}  // namespace systolix
