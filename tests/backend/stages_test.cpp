// Looking inside a compile, and its last stage.
#include "api/stages.h"

#include "backend/instructions.h"
#include "core/ir/graph_text.h"
#include "core/ir/verify.h"
#include "core/isa/target_file.h"
#include "core/program/assembly.h"
#include "core/program/program_file.h"
#include "tests/support/fixtures.h"
#include "tests/support/test.h"

namespace systolix {

TEST_CASE("a compile shows each stage in order, and makes the same program", "[backend]") {
  const Graph graph = fixture("MUL.swish/int8/0").import();
  std::vector<std::string> names;
  const auto show = [&](const std::string& name, const std::string& text) {
    names.push_back(name);
    CHECK(!text.empty());
  };
  const Program shown = compile(graph, load_target(), {show, true});
  REQUIRE(names.size() == 25);
  CHECK(names.front() == "01-imported.txt");
  CHECK(names.back() == "25-instructions.txt");
  CHECK(std::ranges::is_sorted(names));
  CHECK(serialize_program(shown) == serialize_program(compile(graph, load_target())));
}

TEST_CASE("in the tests, a wrong stage is shown and then named, unasked", "[backend]") {
  const Graph graph = parse_graph("tensor id=0 shape=1\noutput tensor=0");
  std::string shown;
  const CompileOptions options{[&](const std::string& name, const std::string&) { shown = name; }};
  const Error error = error_of([&] { Stages(options).reach("careless_pass", graph); });
  CHECK(shown == "01-careless_pass.txt");
  CHECK(error.code() == "internal");
  CHECK_THAT(error.what(), contains("careless_pass") && contains("before it is written"));
}

TEST_CASE("the verifier of instructions finds each kind of fault", "[backend]") {
  const auto check = [](const std::string& compute_tokens, const std::string& weights = "") {
    const std::string text = fmt::format(R"(
      program input_bytes=64
      layer name=copy
      segment
        {}
        transfer load region=inputs length=16
        compute add {} scalar=1 init=zero finish destination=65536
    )",
                                         weights, compute_tokens);
    verify(Instructions{assemble(text, "", load_target())});
  };
  const auto complaint = [&](const auto&... parts) -> std::string {
    return error_of([&] { check(parts...); }).what();
  };
  check("load_tokens=1");
  CHECK_THAT(complaint(""), contains("no token orders the two"));
  CHECK_THAT(complaint("load_tokens=2"), contains("a token that never comes"));
  CHECK_THAT(complaint("load_tokens=1", "weight_fetch length=16"), contains("but 0 are taken"));
  CHECK_THAT(complaint("load_tokens=1", "weight_fetch offset=4096 length=16"),
             contains("outside the constants"));
}

}  // namespace systolix
