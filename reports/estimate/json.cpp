// An estimate as JSON: for scripts, and with its charts' data for the page.
#include "reports/json.h"

#include "reports/estimate/estimate.h"
#include "reports/page/page.h"

namespace systolix {
namespace {

// The charts have no more detail than this along their time axis, however long the program is.
constexpr int64_t kTimeSteps = 2000;

Json work_json(const EstimateReport& report, const Work& work) {
  return {{"cycles", work.cycles()},
          {"macs", work.macs},
          {"utilisation", report.utilisation(work)},
          {"bound", report.bound(work)},
          {"split",
           {{"array", work.split.array},
            {"vector", work.split.vector},
            {"weight_stalls", work.split.weight_stalls},
            {"activation_stalls", work.split.activation_stalls},
            {"other", work.split.other}}},
          {"dram_bytes", work.traffic.bus_bytes},
          {"on_chip_reads", work.traffic.on_chip_reads},
          {"on_chip_writes", work.traffic.on_chip_writes}};
}

Json estimate_json(const EstimateReport& report) {
  const Program& program = report.program;
  Json json = work_json(report, report.total());
  json.update(cycles_json(report.cycles()));
  json["dram_bytes"] = report.timing.dram_bytes;
  json["bus_rate"] = bus_rate(program.target);
  json["peak_on_chip_bytes"] = report.profile.peak_on_chip_bytes;
  json["external_bytes"] = report.external_bytes();
  json["region_bytes"] = {{"constants", program.constants.size()},
                          {"scratch", program.scratch_bytes},
                          {"inputs", program.input_bytes},
                          {"outputs", program.output_bytes}};
  json["inputs"] = array_of(program.inputs, tensor_json);
  json["outputs"] = array_of(program.outputs, tensor_json);
  json["losses"] = array_of(report.largest_losses(), [](const Loss& loss) {
    return Json{{"layer", loss.layer}, {"cycles", loss.cycles}, {"reason", loss.reason}};
  });
  json["layers"] = Json::array();
  for (size_t i = 0; i < program.layers.size(); ++i) {
    const LayerInfo& layer = program.layers[i];
    Json entry{{"name", layer.name},
               {"title", layer_title(layer)},
               {"operators", array_of(layer.operators, operator_json)},
               {"mapping", layer.mapping},
               {"output_shape", layer.output_shape}};
    entry.update(work_json(report, report.work(i)));
    json["layers"].push_back(std::move(entry));
  }
  return json;
}

// One engine's row of the timeline, with spans joined where the gap would not show.
class Lane {
 public:
  explicit Lane(int64_t least_gap) : least_gap_(least_gap) {}

  void add(int64_t start, int64_t end, int32_t layer) {
    const bool joins = !bars_.empty() && start - bars_.back()[1] < least_gap_ &&
                       (bars_.back()[2] == layer || end - bars_.back()[0] < least_gap_);
    if (joins) {
      bars_.back()[1] = end;
    } else {
      bars_.push_back({start, end, layer});
    }
  }
  Json json() const { return bars_; }

 private:
  int64_t least_gap_;
  std::vector<std::array<int64_t, 3>> bars_;
};

Json timeline_json(const EstimateReport& report) {
  const int64_t gap = report.timing.cycles / kTimeSteps + 1;
  Lane weights(gap), loads(gap), array(gap), vector(gap), stores(gap);
  const std::vector<const Segment*> segments = report.program.segments();
  std::vector<int64_t> starts;
  int64_t at = 0;
  for (size_t s = 0; s < segments.size(); ++s) {
    const Streams streams = decode_streams(report.program, *segments[s]);
    const SegmentTiming& timing = report.timing.segments[s];
    for (const auto& [start, end] : timing.spans.weights)
      weights.add(at + start, at + end, kNoLayer);
    for (size_t i = 0; i < streams.transfers.size(); ++i) {
      const isa::TransferOp op = streams.transfers[i].op;
      if (op == isa::TransferOp::kWait) continue;
      const auto& [start, end] = timing.spans.transfers[i];
      (op == isa::TransferOp::kLoad ? loads : stores)
          .add(at + start, at + end, report.profile.transfer_layers[s][i]);
    }
    for (size_t i = 0; i < streams.computes.size(); ++i) {
      const auto& [start, end] = timing.spans.computes[i];
      (timing.computes[i].array > 0 ? array : vector)
          .add(at + start, at + end, segments[s]->compute_layers[i]);
    }
    starts.push_back(std::exchange(at, at + timing.counters.cycles));
  }
  return {{"segment_starts", starts},
          {"lanes",
           {{"weights", weights.json()},
            {"loads", loads.json()},
            {"array", array.json()},
            {"vector", vector.json()},
            {"stores", stores.json()}}}};
}

// The most that is live in each step of time.
Json occupancy_json(const EstimateReport& report) {
  std::vector<int64_t> peaks(kTimeSteps);
  auto next = report.profile.occupancy.begin();
  int64_t bytes = 0;
  for (int64_t step = 0; step < kTimeSteps; ++step) {
    peaks[step] = bytes;
    for (; next != report.profile.occupancy.end() &&
           next->cycle * kTimeSteps < (step + 1) * report.timing.cycles;
         ++next) {
      bytes = next->bytes;
      peaks[step] = std::max(peaks[step], bytes);
    }
  }
  return peaks;
}

}  // namespace

std::string to_json(const EstimateReport& report) { return dump(estimate_json(report)); }

std::string to_json(const CompileReport& report) {
  Json json{{"file", report.file.file}, {"file_bytes", report.file.file_bytes}};
  json.update(estimate_json(report.estimate));
  return dump(json);
}

std::string to_html(const EstimateReport& report, const std::string& title) {
  Json json = estimate_json(report);
  json["title"] = title;
  const CycleReport cycles = report.cycles();
  json["misfit"] = misfit_text(cycles);
  json["host_warning"] = host_warning(cycles.host_work);
  json["timeline"] = timeline_json(report);
  json["occupancy"] = occupancy_json(report);
  return make_page("estimate.js", dump_compact(json));
}

}  // namespace systolix
