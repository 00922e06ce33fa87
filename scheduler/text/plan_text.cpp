#include <array>

#include "core/support/text_keys.h"
#include "scheduler/text/text.h"

namespace systolix {
namespace {

constexpr std::array<std::string_view, 3> kAxisNames{"y", "x", "c"};
constexpr std::array<std::string_view, 3> kStorageNames{"resident", "rolling", "staged"};

void cascade_keys(LineWriter& line, const CascadePlan& cascade) {
  line("cycles", cascade.cycles);
  line("shares_ports", cascade.shares_ports);
}

void write_area(std::string& text, std::string_view name, const CascadePlan& cascade,
                int64_t Areas::*area) {
  if (cascade.bytes.*area == 0) return;
  write_line(text, "    area", [&](LineWriter& line) {
    line.word(name);
    line("address", cascade.addresses.*area);
    line("bytes", cascade.bytes.*area);
  });
}

void roll_keys(LineWriter& line, const Roll& roll) {
  line("buffer", roll.buffer);
  unless_usual(line, "offset", roll.offset);
  line("in_place", roll.is_in_place);
  line("rows", roll.rows);
  line("pitch", roll.pitch);
  member_list(line, "first_rows", roll.stripes, &Roll::Stripe::first_row);
  std::vector<Span> moves(roll.stripes.size());
  std::ranges::transform(roll.stripes, moves.begin(), &Roll::Stripe::moved);
  member_list(line, "moved_rows", moves, &Span::count);
}

void cut_keys(LineWriter& line, const LayerPlan& plan) {
  for (const int axis : kAxes)
    member_list(line, kAxisNames[axis], plan.outputs[axis], &Span::count);
  for (const int axis : kAxes) {
    if (plan.taps[axis].size() == 1) continue;
    member_list(line, fmt::format("taps_{}", kAxisNames[axis]), plan.taps[axis], &Span::count);
  }
}

void slot_keys(LineWriter& line, BufferId buffer, const Slot& slot) {
  line("buffer", buffer);
  line.word(kStorageNames[static_cast<size_t>(slot.storage)]);
  if (slot.storage != Storage::kStaged) return;
  unless_usual(line, "offset", slot.offset);
  line("bytes", slot.bytes);
  unless_usual(line, "copies", slot.copies, 1);
}

void write_cascade(std::string& text, const Network& network, const CascadePlan& cascade) {
  write_line(text, "  cascade", [&](LineWriter& line) { cascade_keys(line, cascade); });
  write_area(text, "loaded", cascade, &Areas::loaded);
  write_area(text, "stored", cascade, &Areas::stored);
  write_area(text, "rolling", cascade, &Areas::rolling);
  for (const Roll& roll : cascade.rolls) {
    write_line(text, "    roll", [&](LineWriter& line) { roll_keys(line, roll); });
  }
  int64_t index = cascade.layers.begin;
  for (const LayerPlan& plan : cascade.plans) {
    const Layer& layer = *network.layers[index];
    write_line(text, "    layer", [&](LineWriter& line) {
      line("index", index++);
      cut_keys(line, plan);
    });
    for (size_t i = 0; i < plan.slots.size(); ++i) {
      write_line(
          text, i < layer.inputs.size() ? "      read" : "      write",
          [&](LineWriter& line) { slot_keys(line, layer.operand(i).buffer, plan.slots[i]); });
    }
  }
}

}  // namespace

std::string to_text(const Schedule& schedule) {
  const Network& network = schedule.network;
  std::string text;
  const auto write_buffer = [&](std::string_view keyword, size_t buffer, const auto& place_keys) {
    write_line(text, keyword, [&](LineWriter& line) {
      line("buffer", buffer);
      place_keys(line);
      line("bytes", network.buffers[buffer].bytes);
    });
  };
  for (size_t buffer = 0; buffer < schedule.homes.size(); ++buffer) {
    if (!schedule.homes[buffer]) continue;
    write_buffer("home", buffer, [&](LineWriter& line) {
      line("region", network.buffers[buffer].region);
      line("offset", schedule.homes[buffer].value());
    });
  }
  for (const SegmentPlan& segment : schedule.segments) {
    write_line(text, "segment", [&](LineWriter& line) { line("cycles", segment.cycles()); });
    for (const auto& resident : segment.residents) {
      write_buffer("  resident", resident.first,
                   [&](LineWriter& line) { line("address", resident.second); });
    }
    for (const CascadePlan& cascade : segment.cascades) write_cascade(text, network, cascade);
  }
  return text;
}

}  // namespace systolix
