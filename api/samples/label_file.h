// The forms in which people keep the names of a classifier's classes.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace systolix {

// A column with a whole number on every line after the titles. It may or may not hold indices.
struct NumberColumn {
  struct Entry {
    int32_t number = 0;
    std::string label;  // the rest of the line
    int64_t line = 0;   // from 0
  };

  std::vector<Entry> entries;  // at least one, in order of number
  bool is_first = false;
  bool is_delimited = false;  // by more than spaces, which also part the words of a label

  int32_t lowest() const { return entries.front().number; }
  int32_t highest() const { return entries.back().number; }
  const Entry* repeated() const;  // null if all numbers differ
};

// A label may hold a number, as "5 euros" does. So a file can have several readings, among which
// Labels chooses by the size of the model's output.
struct LabelFile {
  std::vector<std::string> lines;     // each as one label; none if the indices are certain
  std::vector<NumberColumn> columns;  // from left to right, the delimited ones first
};

// Code: "bad-labels".
LabelFile read_label_file(const std::string& file);

}  // namespace systolix
