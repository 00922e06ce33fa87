#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/isa/text.h"
#include "reports/estimate/estimate.h"
#include "reports/json.h"

namespace systolix {
namespace {

// Events are written one at a time, since a program may have a million.
class TraceWriter {
 public:
  TraceWriter(const Target& target, std::string_view source) : clock_mhz_(target.clock_mhz) {
    text_ = "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n";
    text_ +=
        dump_compact({{"ph", "M"},
                      {"pid", 1},
                      {"name", "process_name"},
                      {"args", {{"name", fmt::format("Systolix {} ({})", target.name, source)}}}});
  }

  void add(std::string_view engine, CycleSpan span, const std::string& name, Json arguments) {
    arguments["start_cycle"] = span.start;
    arguments["cycles"] = span.end - span.start;
    append({{"ph", "X"},
            {"pid", 1},
            {"tid", track_for(engine, span)},
            {"cat", engine},
            {"name", name},
            {"ts", static_cast<double>(span.start) / clock_mhz_},
            {"dur", static_cast<double>(span.end - span.start) / clock_mhz_},
            {"args", std::move(arguments)}});
  }

  std::string finish() && { return std::move(text_ += "\n]}\n"); }

 private:
  struct Track {
    int id = 0;
    int64_t free_from = 0;
  };

  void append(const Json& event) { text_.append(",\n").append(dump_compact(event)); }

  // A track's events must not overlap, and a pipelined engine's do, so it gets as many as it needs.
  int track_for(std::string_view engine, CycleSpan span) {
    std::vector<Track>& tracks = tracks_[engine];
    auto track = std::ranges::find_if(tracks, [&](Track t) { return t.free_from < span.start; });
    if (track == tracks.end()) {
      track = tracks.insert(tracks.end(), {++track_count_});
      append({{"ph", "M"},
              {"pid", 1},
              {"tid", track->id},
              {"name", "thread_name"},
              {"args", {{"name", fmt::format("{} {}", engine, tracks.size())}}}});
    }
    track->free_from = span.end;
    return track->id;
  }

  double clock_mhz_;
  std::string text_;
  std::map<std::string_view, std::vector<Track>> tracks_;
  int track_count_ = 0;
};

}  // namespace

std::string to_trace(const Program& program, const ProgramSpans& times, std::string_view source) {
  TraceWriter writer(program.target, source);
  const std::vector<const Segment*> segments = program.segments();
  for (size_t s = 0; s < segments.size(); ++s) {
    const Streams streams = decode_streams(program, *segments[s]);
    const InstructionSpans& spans = times[s];
    const auto add = [&](std::string_view engine, const auto& stream,
                         const std::vector<CycleSpan>& stream_spans, size_t i,
                         const std::string& name) {
      writer.add(engine, stream_spans[i], name,
                 {{"segment", s}, {"index", i}, {"instruction", isa::to_text(stream[i])}});
    };
    for (size_t i = 0; i < streams.computes.size(); ++i) {
      add("compute", streams.computes, spans.computes, i,
          layer_title(program.layers[segments[s]->compute_layers[i]]));
    }
    for (size_t i = 0; i < streams.transfers.size(); ++i) {
      const std::string_view op = name_of(streams.transfers[i].op);
      add(op, streams.transfers, spans.transfers, i, std::string(op));
    }
    for (size_t i = 0; i < streams.weights.size(); ++i) {
      add("weights", streams.weights, spans.weights, i, "fetch");
    }
  }
  return std::move(writer).finish();
}

}  // namespace systolix
