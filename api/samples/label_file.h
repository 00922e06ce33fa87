// The forms in which people keep the names of a classifier's classes.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace systolix {

// A label may begin with a number, as "5 euros" does. So a file can have two readings, and the size
// of the model's output decides between them.
struct LabelFile {
  std::vector<std::string> lines;           // each as one label; none if that reading is impossible
  std::map<int32_t, std::string> by_index;  // empty unless the file has an index column
  bool has_title = false;                   // lines come before the first index
};

// Code: "bad-labels".
LabelFile read_label_file(const std::string& file);

}  // namespace systolix
