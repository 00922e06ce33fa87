#include <fmt/format.h>

#include <algorithm>

#include "core/support/arithmetic.h"
#include "core/support/error.h"
#include "export/export.h"
#include "export/source_text.h"
#include "runtime/runner.h"
#include "sim/isa/device.h"
#include "sim/timing/timing.h"

namespace systolix {
namespace {

constexpr size_t kRegionCount = std::tuple_size_v<Regions>;

// The regions lie one after another from address 0, each on at least one page.
int64_t padded_size(int64_t bytes) {
  return round_up(std::max<int64_t>(bytes, 1), isa::kRegionAlignment);
}

// For $readmemh: a word on each line, with its last byte first.
void write_image(std::span<const uint8_t> region, int word_bytes, const Sink& sink) {
  std::vector<uint8_t> word(word_bytes);
  for (int64_t first = 0; first < padded_size(std::ssize(region)); first += word_bytes) {
    for (int64_t at = first; uint8_t & byte : word) {
      byte = at < std::ssize(region) ? region[at] : 0;
      ++at;
    }
    sink(fmt::format("{:02x}\n", fmt::join(word.rbegin(), word.rend(), "")));
  }
}

// The isa engine, with an image of memory before and after each segment.
class ImagingDevice : public Device {
 public:
  ImagingDevice(const Target& target, std::vector<OutputFile>& files)
      : device_(make_isa_device(target)), word_bytes_(target.hardware.bus_bytes), files_(files) {}

  Counters run(const Segment& segment, const Regions& regions, const Progress& progress) override {
    const std::span writable = std::span(regions).subspan(1);  // all but the constants
    add(fmt::format("before_{}", index_), writable);
    const Counters counters = device_->run(segment, regions, progress);
    add(fmt::format("after_{}", index_++), writable);
    return counters;
  }

 private:
  void add(const std::string& name, std::span<const std::span<uint8_t>> regions) {
    std::vector<Bytes> copies;
    for (const std::span<uint8_t> region : regions) {
      copies.push_back(Bytes::copy_of(region.data(), region.size()));
    }
    const auto image = [copies, word_bytes = word_bytes_](const Sink& sink) {
      for (const Bytes& region : copies) write_image(region.as<uint8_t>(), word_bytes, sink);
    };
    files_.push_back({fmt::format("images/{}.hex", name), image});
  }

  std::unique_ptr<Device> device_;
  int word_bytes_;
  std::vector<OutputFile>& files_;
  int index_ = 0;
};

std::string calls_that_run(const Program& program, const Timing& timing) {
  std::string text;
  for (size_t index = 0; const Segment* segment : program.segments()) {
    for (int stream = 0;
         ByteRange range : {segment->weights, segment->transfers, segment->computes}) {
      text += fmt::format("    set_stream({}, {}, {});\n", stream++, range.start, range.end);
    }
    text += fmt::format("    run_segment({}, 64'd{});\n", index,
                        timing.segments[index].counters.cycles);
    ++index;
  }
  return text;
}

Substitutions substitutions_for(const Program& program) {
  const Target& target = program.target;
  std::array<int64_t, kRegionCount> bases{};
  std::array<int64_t, kRegionCount> sizes{};
  int64_t end = 0;
  for (size_t i = 0; i < kRegionCount; ++i) {
    sizes[i] = program.region_bytes(static_cast<isa::Region>(i));
    bases[i] = std::exchange(end, end + padded_size(sizes[i]));
  }
  const Timing timing = estimate(program);
  // Ample for RTL that a user has slowed down, and for the register accesses.
  const int64_t cycle_limit = 8 * timing.cycles + 1000 * std::ssize(timing.segments);
  return {{"BUS_BYTES", fmt::to_string(target.hardware.bus_bytes)},
          {"WORDS", fmt::to_string(end / target.hardware.bus_bytes)},
          {"DATA_WORD", fmt::to_string(bases[1] / target.hardware.bus_bytes)},
          {"REGION_BASES", fmt::format("{}", fmt::join(bases, ", "))},
          {"REGION_SIZES", fmt::format("{}", fmt::join(sizes, ", "))},
          {"BYTES_PER_CYCLE", fmt::to_string(bus_rate(target))},
          {"LATENCY", fmt::to_string(target.memory.latency_cycles)},
          {"IDENTITY", fmt::to_string(target.hardware.identity())},
          {"CYCLE_LIMIT", fmt::to_string(cycle_limit)},
          {"SEGMENTS", calls_that_run(program, timing)}};
}

}  // namespace

std::vector<OutputFile> testbench_files(const Program& program, const std::vector<Value>& inputs) {
  if (program.segments().empty()) {
    fail("usage", "the accelerator has no part in this program, so there is nothing to test");
  }
  std::vector<OutputFile> files = rtl_files(program.target);
  std::erase_if(files, [](const OutputFile& file) {
    return file.path == "README.md" || file.path == "systolix.core";
  });
  Contents& file_list =
      std::ranges::find(files, std::filesystem::path("files.f"), &OutputFile::path)->contents;
  file_list = [of_rtl = file_list](const Sink& sink) {
    of_rtl(sink);
    sink("sx_tb_memory.sv\nsx_tb.sv\n");
  };
  add_sources(files, {{"README.md", fill_template("testbench_readme.md", {})},
                      {"sx_tb_memory.sv", fill_template("sx_tb_memory.sv", {})},
                      {"sx_tb.sv", fill_template("sx_tb.sv", substitutions_for(program))}});
  files.push_back({"images/constants.hex", [&](const Sink& sink) {
                     write_image(program.constants, program.target.hardware.bus_bytes, sink);
                   }});
  ImagingDevice device(program.target, files);
  run_program(program, device, inputs);
  return files;
}

}  // namespace systolix
