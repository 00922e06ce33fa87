#include "cli/explore/sweep.h"

#include <algorithm>
#include <numeric>
#include <set>

#include "api/compile.h"
#include "cli/load.h"
#include "cli/progress_bar.h"
#include "core/isa/target_keys.h"
#include "core/support/error.h"
#include "core/support/parallel.h"
#include "core/support/text.h"
#include "sim/timing/timing.h"
#include "synth/resource_model.h"

namespace systolix::cli {
namespace {

constexpr size_t kMaxPoints = 100'000;

using Axis = std::vector<Settings>;

std::string key_of(const std::string& setting) {
  return std::string(trimmed(setting.substr(0, setting.find('='))));
}

// KEY=V1,V2,... The key `array` takes values such as 16x32.
Axis parse_axis(const std::string& argument) {
  const size_t equals = argument.find('=');
  if (equals == std::string::npos) {
    fail("bad-target", "--vary {}: expected KEY=V1,V2,..., such as array.rows=8,16,32", argument);
  }
  const std::string key = key_of(argument);
  Axis axis;
  for (size_t end = equals; end != std::string::npos;) {
    const size_t start = end + 1;
    end = argument.find(',', start);
    const std::string value(trimmed(argument.substr(start, end - start)));
    Settings& settings = axis.emplace_back();
    const auto set = [&](const std::string& name, const std::string& text) {
      TargetSettings().set(name, text, "--vary " + argument);
      settings.push_back(fmt::format("{}={}", name, text));
    };
    if (const size_t by = value.find('x'); key == "array" && by != std::string::npos) {
      set("array.rows", value.substr(0, by));
      set("array.columns", value.substr(by + 1));
    } else {
      set(key, value);
    }
  }
  return axis;
}

std::vector<Axis> usual_axes(const Options& options, const Target& base) {
  const auto is_free = [&](const char* key) {
    return std::ranges::count(options.overrides, key, key_of) == 0;
  };
  std::vector<Axis> axes;
  if (is_free("array.rows") && is_free("array.columns")) {
    axes.push_back(parse_axis("array=4x4,4x8,8x4,8x8,8x16,16x8,16x16,16x32,32x16,32x32"));
  }
  if (is_free("on_chip_kib")) axes.push_back(parse_axis("on_chip_kib=64,128,256,512,1024"));
  if (is_free("axi_bits")) {
    // A bus wider than the memory's bandwidth gains nothing.
    Axis& widths = axes.emplace_back();
    for (int bits = 32; bits == 32 || (bits <= 512 && bits < 16 * base.memory.bytes_per_cycle);
         bits *= 2) {
      widths.push_back({fmt::format("axi_bits={}", bits)});
    }
  }
  if (!options.fit.empty() && is_free("pack_dsp"))
    axes.push_back(parse_axis("pack_dsp=false,true"));
  return axes;
}

void evaluate(const std::vector<Graph>& models, Options options, Family family, Point& point) {
  options.overrides.insert(options.overrides.end(), point.settings.begin(), point.settings.end());
  point.target = target_of(options);
  point.resources = model_resources(point.target.hardware, family);
  for (const Graph& model : models) {
    const Program program = compile(model, point.target);
    point.cycles.push_back(estimate(program).cycles);
    for (std::string& name : program.host_operators())
      point.host_operators.push_back(std::move(name));
  }
}

}  // namespace

int64_t Point::total_cycles() const { return std::reduce(cycles.begin(), cycles.end()); }

double Point::milliseconds() const {
  return static_cast<double>(std::ranges::max(cycles)) / (1000 * target.clock_mhz);
}

std::vector<Settings> combinations(const Options& options, const Target& base) {
  std::vector<Axis> axes = options.vary.empty() ? usual_axes(options, base) : std::vector<Axis>();
  for (const std::string& argument : options.vary) axes.push_back(parse_axis(argument));

  std::vector<Settings> all{{}};
  std::set<std::string> varied;
  for (const Axis& axis : axes) {
    for (const std::string& setting : axis.front()) {
      const std::string key = key_of(setting);
      if (key == "part")
        fail("bad-target", "--vary part: costs are for one part, which --fit names");
      if (!varied.insert(key).second) fail("bad-target", "--vary names {} twice", key);
    }
    if (all.size() * axis.size() > kMaxPoints) {
      fail("bad-target", "--vary asks for more than {} targets", kMaxPoints);
    }
    std::vector<Settings> wider;
    for (const Settings& before : all) {
      for (const Settings& more : axis) {
        Settings& settings = wider.emplace_back(before);
        settings.insert(settings.end(), more.begin(), more.end());
      }
    }
    all = std::move(wider);
  }
  return all;
}

std::vector<Point> sweep(const std::vector<Graph>& models, const std::vector<Settings>& targets,
                         const Options& options, Family family) {
  std::vector<Point> points(targets.size());
  ProgressBar bar("explore");
  for_each_in_parallel(points.size(), [&](size_t i) {
    points[i].settings = targets[i];
    try {
      evaluate(models, options, family, points[i]);
    } catch (const std::exception& error) {
      points[i].error = error.what();
    }
    bar.finish_one_of(points.size());
  });
  return points;
}

}  // namespace systolix::cli
