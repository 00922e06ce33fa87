#include "cli/table.h"
#include "tests/support/test.h"

namespace systolix::cli {

TEST_CASE("a table aligns its columns, and its CSV keeps names as text", "[cli]") {
  Table table({{"Name"}, {"N", true}});
  table.add_row({"é\x1b", with_commas(1234567)});
  table.add_row({"=a,\"b\"", "1"});
  CHECK(table.text() == "Name            N\né?      1,234,567\n=a,\"b\"          1\n");
  CHECK(table.csv() == "Name,N\né?,\"1,234,567\"\n\"'=a,\"\"b\"\"\",1\n");
}

}  // namespace systolix::cli
