#include "reports/table.h"

#include "tests/support/test.h"

namespace systolix {

TEST_CASE("a table aligns its columns, and its CSV keeps names as text", "[reports]") {
  Table table({{"Name"}, {"N", true}});
  table.add_row({"é\x1b", with_commas(1234567)});
  table.add_row({"=a,\"b\"", "1"});
  CHECK(table.text() == "Name            N\né?      1,234,567\n=a,\"b\"          1\n");
  CHECK(table.csv() == "Name,N\né?,\"1,234,567\"\n\"'=a,\"\"b\"\"\",1\n");
}

TEST_CASE("one long cell does not widen every row of a table", "[reports]") {
  Table table({{"Inputs"}, {"Result"}});
  const std::string many(1000, '1');
  table.add_row({many, "a"});
  table.add_row({"2", "b"});
  CHECK(table.text() == "Inputs  Result\n" + many + "  a\n2       b\n");
}

}  // namespace systolix
