#if SYSTOLIX_CATCH_VERSION >= 3
#include <catch2/catch_session.hpp>
#else
#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>
#endif

#include <cstdlib>

int main(int argc, char* argv[]) {
  // The commands that tests start inherit these.
  setenv("SYSTOLIX_CHECK_STAGES", "1", 1);
  setenv("SYSTOLIX_ASSERT", "1", 1);  // so all share the simulators that `verify` builds
  return Catch::Session().run(argc, argv);
}
