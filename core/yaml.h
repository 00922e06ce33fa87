#pragma once

#include <yaml-cpp/yaml.h>

#include <string>
#include <vector>

namespace systolix {

// YAML::LoadAll, which on its own never returns from a comma outside brackets.
std::vector<YAML::Node> load_yaml_documents(const std::string& text);

}  // namespace systolix
