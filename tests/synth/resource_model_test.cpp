#include "synth/resource_model.h"

#include <algorithm>
#include <cmath>
#include <sstream>

#include "core/isa/target_file.h"
#include "core/support/file.h"
#include "tests/support/test.h"

namespace systolix {

TEST_CASE("the resource model agrees with the recorded syntheses", "[synth]") {
  std::string table = read_text_file(SYSTOLIX_SOURCE_DIR "/bench/resources.csv");
  std::ranges::replace(table, ',', ' ');
  std::istringstream rows(table.substr(table.find('\n')));
  int held_out = 0;
  for (std::string use; rows >> use; held_out += use == "check" ? 1 : 0) {
    std::vector<std::string> settings{"part=",     "array.rows=", "array.columns=", "on_chip_kib=",
                                      "axi_bits=", "pack_dsp=",   "wide_lanes=",    "banks="};
    for (std::string& setting : settings) {
      std::string value;
      rows >> value;
      setting += value;
    }
    int banks_in_use = 0;
    Resources measured;
    rows >> banks_in_use >> measured.luts >> measured.flip_flops >> measured.dsps >>
        measured.block_rams;

    CAPTURE(settings);
    const Target target = load_target("default", settings);
    const Resources model = model_resources(target.hardware, find_part(target.part).family);
    CHECK(target.hardware.banks() == banks_in_use);
    CHECK(100 * std::abs(model.luts - measured.luts) <= 15 * measured.luts);
    CHECK(model.dsps == measured.dsps);
    CHECK(model.block_rams == measured.block_rams);
  }
  CHECK(held_out > 0);
}

}  // namespace systolix
