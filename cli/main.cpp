// The systolix command: what it prints, and its exit status.
#include <cerrno>
#include <cstdio>
#include <cstring>

#include "api/spelling.h"
#include "cli/arguments.h"
#include "core/support/error.h"
#include "reports/table.h"

namespace systolix::cli {
namespace {

constexpr int kUsageStatus = 2;
constexpr int kBugStatus = 3;

void print(const std::string& text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    fail("cannot-write", "cannot write to stdout: {}", std::strerror(errno));
  }
}

int report(const std::string& code, const char* message, int exit_status) {
  const std::string text = printable_lines(respell(message, Caller::kCommand));
  std::fprintf(stderr, "error[%s]: %s\n", code.c_str(), text.c_str());
  return exit_status;
}

}  // namespace
}  // namespace systolix::cli

int main(int argc, char* argv[]) {
  using namespace systolix::cli;
  try {
    const Outcome outcome = dispatch(argc, argv);
    print(outcome.text);
    if (outcome.error) std::rethrow_exception(outcome.error);
    return outcome.exit_status;
  } catch (const systolix::Error& error) {
    return report(error.code(), error.what(), error.exit_status());
  } catch (const std::bad_alloc&) {
    return report("out-of-memory", "this needs more memory than there is", kUsageStatus);
  } catch (const std::exception& error) {
    return report("internal", error.what(), kBugStatus);
  }
}
