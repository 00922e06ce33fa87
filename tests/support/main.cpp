#if SYSTOLIX_CATCH_VERSION >= 3
#include <catch2/catch_session.hpp>
#else
#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>
#endif

#include <cstdlib>

int main(int argc, char* argv[]) {
  setenv("SYSTOLIX_CHECK_STAGES", "1", 1);  // the commands that tests start inherit it
  return Catch::Session().run(argc, argv);
}
