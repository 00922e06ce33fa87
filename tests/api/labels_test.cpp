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
                                               {"background", "2 wheeler", "1 rider"},
                                               {"0th", "1st", "2nd"},
                                               {"1:1", "1:2", "16:9"},
                                               {"class 2", "class 0", "class 1"},
                                               {"{", "|", "}"},
                                               {"cat", "", "dog"}}) {
    CHECK(labels_of(fmt::format("{}\n{}\n{}\n", names[0], names[1], names[2])) == names);
  }
}

TEST_CASE("labels for another number of classes are refused", "[api]") {
  CHECK_THAT(refusal("0 cat\n1 dog"), contains("indices for 2 classes") && contains("background"));
  CHECK_THAT(refusal("0 cat\n9 dog"), contains("indices for 10 classes"));
  CHECK_THAT(refusal("id,name\n1,dog\n0,cat"), contains("indices for 2 classes"));
  CHECK_THAT(refusal("cat\ndog"), contains("has 2 labels"));
  CHECK_THAT(refusal(""), contains("has 0 labels"));
  CHECK_THAT(refusal("0,cat\n1,dog\n1,owl"), contains("index 1 is given twice"));
  CHECK_THAT(refusal("{0: 'cat', one: 'dog'}"), contains("'one' is no index"));
  CHECK_THAT(refusal("{0: 'cat',\n1: 'dog' 2: 'owl'}"), contains("line 2"));
}

}  // namespace systolix
