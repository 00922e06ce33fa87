#include "api/samples/labels.h"

#include "core/support/file.h"
#include "tests/support/test.h"

namespace systolix {
namespace {

using Names = std::vector<std::string>;

// In the order of the classes, of which there may be five.
Names labels_of(const std::string& text, int32_t classes = 3) {
  const TemporaryFolder folder;
  write_file(folder / "labels.txt", text);
  const Labels labels(folder / "labels.txt", {{"y", "", 0, DataType::kInt8, {1, classes}, {}}});
  const Value scores{DataType::kInt8, {1, classes}, Bytes(std::vector<int8_t>(classes))};
  Names names;
  for (const TopClass& each : labels.top({scores})) names.push_back(each.label);
  return names;
}

std::string refusal(const std::string& text, int32_t classes = 3) {
  const Error error = error_of([&] { labels_of(text, classes); });
  CHECK(error.code() == "bad-labels");
  return error.what();
}

}  // namespace

TEST_CASE("labels with an index column are read by that index", "[api]") {
  for (const std::string text : {
           "2 sea lion\n0 cat\n1 dog, wild\n",
           "2: sea lion\r\n\r\n0: cat\r\n1: dog, wild",
           "2,sea lion,\n0,cat,\n1,\"dog, wild\",",
           "index;name\n\"2\";\"sea lion\"\n\"0\";\"cat\"\n\"1\";\"dog, wild\"",
           "# animals\n  002\tsea lion\n  000\tcat\n  001\tdog, wild",
           "2.0,sea lion\n0.0,cat\n1.0,dog, wild",
           "2=sea lion\n0=cat\n1=dog, wild",
           "2 - sea lion\n0 - cat\n1 - dog, wild",
           "id name\n2 sea lion\n0 cat\n1 dog, wild",
           "sea,2,lion\n,0,cat\n\"dog, wild\",1,",
           "sea lion 2\ncat 0\ndog, wild 1",
           "3. sea lion\n1. cat\n2. dog, wild",
           "sea lion,2\ncat,0\n\"dog, wild\",1",
           "{2: 'sea lion',\n 0: 'cat',\n 1: \"dog, wild\"}\n",
           R"({"2":["sea","lion"],"0":"cat","1":"dog, wild"})",
           "{\n\t\"sea lion\": 2,\n\t\"cat\": 0,\n\t\"dog, wild\": 1,\n}",
       }) {
    CAPTURE(text);
    CHECK(labels_of(text) == Names{"cat", "dog, wild", "sea lion"});
  }
  CHECK(labels_of("0  cat\n1  dog\n4  owl", 5) == Names{"cat", "dog", "2", "3", "owl"});
  CHECK(labels_of("2,c\n0,a\n3,\n1,b", 4) == Names{"a", "b", "c", "3"});
  CHECK(labels_of("2 c\n0 a\n3\n1 b", 4) == Names{"a", "b", "c", "3"});
  CHECK(labels_of("2 c\n0 ???\n3 ???\n1 ???", 4) == Names{"???", "???", "c", "???"});
  CHECK(labels_of("n3 2 c\nn1 0 a\nn2 1 b") == Names{"n1 a", "n2 b", "n3 c"});
  CHECK(labels_of("0 Class 2\n1 Class 1", 2) == Names{"Class 2", "Class 1"});
  CHECK(labels_of("1 cat\n2 dog") == Names{"0", "cat", "dog"});
  CHECK(labels_of("2 30\n0 10\n1 20") == Names{"10", "20", "30"});
}

TEST_CASE("a label may be a number, or begin with one", "[api]") {
  for (const Names& names : std::vector<Names>{{"2", "0", "1"},
                                               {"0.5", "1.5", "2.5"},
                                               {"3 stars", "2 stars", "1 star"},
                                               {"0 fingers", "1 finger", "2 fingers"},
                                               {"20 km/h", "1 way", "4 lanes"},
                                               {"1 euro", "1 cent", "2 pounds"},
                                               {"1 cycle", "2 wheeler", "3 wheeler auto"},
                                               {"a,500", "b,500", "c,20"},
                                               {"cat,1", "dog,1", "car,0"},
                                               {"cat", "dog", "0 others"},
                                               {"0th", "1st", "2nd"},
                                               {"1:1", "1:2", "16:9"},
                                               {"class 2", "class 0", "class 1"},
                                               {"{", "|", "}"},
                                               {"cat", "", "dog"}}) {
    CHECK(labels_of(fmt::format("{}\n{}\n{}\n", names[0], names[1], names[2])) == names);
  }
}

TEST_CASE("labels that can be read in two ways are refused, and the way out works", "[api]") {
  CHECK_THAT(refusal("4 wheeler\n2 wheeler\n3 wheeler auto\n1 cycle", 4),
             contains("labels.txt:4: the 1 in '1 cycle' could be an index or part of the label") &&
                 contains("INDEX,\"LABEL\""));
  CHECK_THAT(refusal("1,c,2\n2,a,0\n3,b,1"), contains("two columns"));
  CHECK(labels_of("0,\"2 wheeler\"\n1,\"1 cycle\"", 2) == Names{"2 wheeler", "1 cycle"});
  CHECK_THAT(refusal("cat\n0 others\n2 wheeler"), contains("a title and indices, or a label"));
  CHECK(labels_of("0,\"2\"\n1,\"0\"\n2,\"1\"") == Names{"2", "0", "1"});
  CHECK(labels_of("1,\"glass\"\n0,\"glass\"", 2) == Names{"glass", "glass"});
  CHECK(labels_of("0,\"12\"\" pizza\"\n1,\"\"\"\"", 2) == Names{"12\" pizza", "\""});
  CHECK(labels_of("0,\"c,1\"\n1,\"a,0\"", 2) == Names{"c,1", "a,0"});
}

TEST_CASE("labels for another number of classes are refused", "[api]") {
  CHECK_THAT(refusal("0 cat\n1 dog"), contains("indices for 2 classes") && contains("background"));
  CHECK_THAT(refusal("0 cat\n9 dog"), contains("indices for 10 classes"));
  CHECK_THAT(refusal("id,name\n1,dog\n0,cat"), contains("indices for 2 classes"));
  for (const char* text :
       {"1,b\n0,a\n10,z", "1 b\n0 a\n10 z", "b,1\na,0\nz,10", "2,b\n1,a\n10,z"}) {
    CHECK_THAT(refusal(text), contains("indices for 11 classes") && contains("INDEX,"));
  }
  CHECK_THAT(refusal("id name\n0 a\n1 b\n2 c", 4), contains("indices for 3 classes"));
  CHECK_THAT(refusal("cat\ndog"), contains("has 2 labels"));
  CHECK_THAT(refusal(""), contains("has 0 labels"));
  CHECK_THAT(refusal("0,cat\n1,dog\n1,owl"), contains("index 1 is given twice"));
  CHECK_THAT(refusal("{0: 'cat', one: 'dog'}"), contains("'one' is no index"));
  CHECK_THAT(refusal("{0: 'cat',\n1: 'dog' 2: 'owl'}"), contains("line 2"));
}

}  // namespace systolix
