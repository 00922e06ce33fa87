#include <array>

#include "core/ir/graph_text.h"
#include "scheduler/layers/arg_extreme.h"
#include "scheduler/layers/convolution.h"
#include "scheduler/layers/depthwise.h"
#include "scheduler/layers/elementwise.h"
#include "scheduler/layers/matrix_product.h"
#include "scheduler/layers/pixelwise.h"
#include "scheduler/layers/pool.h"
#include "scheduler/layers/resize.h"
#include "scheduler/layers/row_normalization.h"
#include "scheduler/text/finish_keys.h"
#include "scheduler/text/text.h"

namespace systolix {
namespace {

enum class Kind : uint8_t {
  kConvolution,
  kDepthwise,
  kPool,
  kElementwise,
  kResize,
  kProduct,
  kNormalization,
  kArgMax,
  kArgMin,
  kChannelSum
};
constexpr std::array<std::string_view, 10> kKindNames{
    "convolution", "depthwise",     "pool",    "elementwise", "resize",
    "product",     "normalization", "arg_max", "arg_min",     "channel_sum"};
constexpr std::array<std::string_view, 4> kPoolNames{"sum", "average", "maximum", "minimum"};
constexpr std::array<std::string_view, 3> kFunctionNames{"softmax", "log_softmax", "l2"};
constexpr std::array<std::string_view, 4> kWorkNames{"all", "maximum", "sum", "results"};

// Any kind of layer as plain data, so that the same keys serve to write and to read it.
struct Record {
  Kind kind = Kind::kElementwise;
  int turn = 1;
  int report = 0;
  std::vector<View> inputs{};
  View output{};
  OutputStage stage{};
  std::optional<ModelPiece> piece{};

  // Each kind has some of these.
  Window window{};
  Encoding input{};
  Weights weights{};  // a product has only their encoding
  int64_t convolution_groups = 1;
  Pool::Kind pool = Pool::Kind::kSum;
  std::vector<Term> terms{};
  std::vector<BilinearTap> rows{}, columns{};
  RowNormalization::Kind function = RowNormalization::Kind::kSoftmax;
  RowNormalization::Work work = RowNormalization::Work::kAll;
  int row_axis = kC;
  ChannelSum::Summand summand{};
};

Record record_of(const Layer& layer) {
  Record record{Kind::kElementwise, layer.turn,  layer.report, layer.inputs,
                layer.output,       layer.stage, layer.piece};
  if (const auto* windowed = dynamic_cast<const WindowedLayer*>(&layer)) {
    record.window = windowed->window();
    record.input = windowed->input_encoding();
  }
  if (const auto* convolution = dynamic_cast<const Convolution*>(&layer)) {
    record.kind = Kind::kConvolution;
    record.weights = convolution->weights();
    record.convolution_groups = convolution->convolution_groups();
  } else if (const auto* depthwise = dynamic_cast<const Depthwise*>(&layer)) {
    record.kind = Kind::kDepthwise;
    record.weights = depthwise->weights();
  } else if (const auto* pool = dynamic_cast<const Pool*>(&layer)) {
    record.kind = Kind::kPool;
    record.pool = pool->kind();
  } else if (const auto* resize = dynamic_cast<const Resize*>(&layer)) {
    record.kind = Kind::kResize;
    record.rows = resize->taps_along(kY);
    record.columns = resize->taps_along(kX);
  } else if (const auto* product = dynamic_cast<const MatrixProduct*>(&layer)) {
    record.kind = Kind::kProduct;
    record.input = product->left_encoding();
    record.weights.encoding = product->right_encoding();
  } else if (const auto* normalization = dynamic_cast<const RowNormalization*>(&layer)) {
    record.kind = Kind::kNormalization;
    record.function = normalization->kind();
    record.work = normalization->work();
    record.row_axis = normalization->row_axis();
    record.input = normalization->input_encoding();
  } else if (const auto* extreme = dynamic_cast<const ArgExtreme*>(&layer)) {
    record.kind = extreme->finds_least() ? Kind::kArgMin : Kind::kArgMax;
    record.input.is_unsigned = extreme->is_unsigned();
  } else if (const auto* sum = dynamic_cast<const ChannelSum*>(&layer)) {
    record.kind = Kind::kChannelSum;
    record.terms = sum->terms();
    record.summand = sum->summand();
  } else if (const auto* elementwise = dynamic_cast<const Elementwise*>(&layer)) {
    record.terms = elementwise->terms();
  } else {
    fail_internal("a {} layer has no text form", layer.mapping());
  }
  return record;
}

std::unique_ptr<Layer> bare_layer(const Record& record) {
  switch (record.kind) {
    case Kind::kConvolution:
      return std::make_unique<Convolution>(record.window, record.input, record.weights,
                                           record.convolution_groups);
    case Kind::kDepthwise:
      return std::make_unique<Depthwise>(record.window, record.input, record.weights);
    case Kind::kPool:
      return std::make_unique<Pool>(record.pool, record.window, record.input);
    case Kind::kElementwise:
      return std::make_unique<Elementwise>(record.terms);
    case Kind::kResize:
      return std::make_unique<Resize>(record.rows, record.columns);
    case Kind::kProduct:
      return std::make_unique<MatrixProduct>(record.input, record.weights.encoding);
    case Kind::kNormalization:
      return std::make_unique<RowNormalization>(record.function, record.work, record.row_axis,
                                                record.input);
    case Kind::kChannelSum:
      return std::make_unique<ChannelSum>(record.terms, record.summand);
    case Kind::kArgMax:
    case Kind::kArgMin:
      return std::make_unique<ArgExtreme>(record.kind == Kind::kArgMin, record.input.is_unsigned);
  }
  fail_internal("a layer's kind is unknown");
}

std::unique_ptr<Layer> layer_of(const Record& record) {
  std::unique_ptr<Layer> layer = bare_layer(record);
  layer->turn = record.turn;
  layer->report = record.report;
  layer->inputs = record.inputs;
  layer->output = record.output;
  layer->stage = record.stage;
  layer->piece = record.piece;
  return layer;
}

void content_keys(LineWriter& line, const Bytes& bytes) {
  line("bytes", bytes.size());
  if (std::ssize(bytes) <= kMostValuesInText) number_list(line, "values", bytes.as<int8_t>());
}
void content_keys(LineReader& line, Bytes& bytes) {
  uint32_t count = 0;
  line("bytes", count);
  std::vector<int8_t> values(count);
  number_list(line, "values", values);
  bytes = Bytes(std::move(values));
}

void encoding_keys(auto& line, auto& encoding) {
  line("unsigned", encoding.is_unsigned);
  unless_usual(line, "zero", encoding.zero);
}

void layer_keys(auto& line, auto& record) {
  unless_usual(line, "turn", record.turn, 1);
  unless_usual(line, "report", record.report);
  named(line, "takes", record.pool, kPoolNames);
  named(line, "function", record.function, kFunctionNames);
  named(line, "does", record.work, kWorkNames);
  unless_usual(line, "row_axis", record.row_axis, kC);
  window_keys(line, record.window);
  encoding_keys(line, record.input);
  unless_usual(line, "convolution_groups", record.convolution_groups, 1);
}

void weights_keys(auto& line, auto& weights) {
  content_keys(line, weights.bytes);
  encoding_keys(line, weights.encoding);
}

void term_keys(auto& line, auto& term) {
  line("op", term.op);
  unless_usual(line, "operand", term.operand);
  encoding_keys(line, term.encoding);
  unless_usual(line, "scalar", term.scalar, 1);
  unless_usual(line, "constant", term.constant);
}

void scaling_keys(auto& line, auto& scaling) {
  line("multiplier", scaling.multiplier);
  unless_usual(line, "shift", scaling.shift);
}

void summand_keys(auto& line, auto& summand) {
  line("channels", summand.channels);
  scaling_keys(line, summand.scaling);
  finish_keys(line, summand.finish);
}

void tap_keys(auto& line, auto& taps) {
  member_list(line, "low", taps, &BilinearTap::low);
  member_list(line, "high", taps, &BilinearTap::high);
  member_list(line, "weight", taps, &BilinearTap::weight);
}

void geometry_keys(auto& line, auto& view) {
  unless_usual(line, "offset", view.offset);
  number_list(line, "extent", view.extent);
  number_list(line, "stride", view.stride, dense_strides(view.extent));
}

void view_keys(auto& line, auto& view) {
  line("buffer", view.buffer);
  geometry_keys(line, view);
}

void piece_keys(auto& line, auto& piece) {
  line("tensor", piece.tensor);
  geometry_keys(line, piece.view);
}

void stage_keys(auto& line, auto& stage) {
  number_list(line, "biases", stage.biases);
  member_list(line, "multipliers", stage.scalings, &Scaling::multiplier);
  member_list(line, "shifts", stage.scalings, &Scaling::shift);
  finish_keys(line, stage.finish);
}

// `tensors` are those that the user or a host step finds in the buffer.
void buffer_keys(auto& line, auto& buffer, auto& tensors) {
  unless_usual(line, "region", buffer.region, isa::Region::kScratch);
  line("exposed", buffer.is_exposed);
  unless_usual(line, "part_bytes", buffer.part_bytes);
  number_list(line, "tensors", tensors);
}

class Writer {
 public:
  std::string write(const Network& network) && {
    write_buffers(network);
    write_lists("turn", network.operators);
    write_lists("report", network.reports);
    for (size_t i = 0; i < network.layers.size(); ++i)
      write_layer(record_of(*network.layers[i]), i);
    return std::move(text_);
  }

 private:
  void write_buffers(const Network& network) {
    std::vector<std::vector<TensorId>> tensors(network.buffers.size());
    for (TensorId id = 0; id < std::ssize(network.tensor_buffers); ++id) {
      const std::optional<BufferId>& buffer = network.tensor_buffers[id];
      if (buffer && network.buffers[*buffer].is_exposed) tensors[*buffer].push_back(id);
    }
    const std::vector<Interval> lives = buffer_lives(network);
    for (size_t id = 0; id < network.buffers.size(); ++id) {
      const Buffer& buffer = network.buffers[id];
      if (lives[id].empty() && !buffer.is_exposed) continue;
      write_line(text_, buffer.constant ? "constant" : "buffer", [&](LineWriter& line) {
        line("id", id);
        buffer.constant ? content_keys(line, *buffer.constant) : line("bytes", buffer.bytes);
        buffer_keys(line, buffer, tensors[id]);
      });
    }
  }

  void write_lists(std::string_view keyword, const std::vector<std::vector<int>>& lists) {
    for (size_t id = 0; id < lists.size(); ++id) {
      if (lists[id].empty()) continue;
      write_line(text_, keyword, [&](LineWriter& line) {
        line("id", id);
        number_list(line, "operators", lists[id]);
      });
    }
  }

  // A line that belongs to a layer. It is left out if it has no keys.
  template <typename Keys>
  void write_part(std::string_view keyword, const Keys& keys) {
    std::string part;
    write_line(part, keyword, keys);
    if (part.size() > keyword.size() + 1) text_ += "  " + part;
  }

  void write_layer(const Record& record, size_t index) {
    write_line(
        text_, kKindNames[static_cast<size_t>(record.kind)],
        [&](LineWriter& line) { layer_keys(line, record); }, fmt::format("layer {}", index));
    for (const View& input : record.inputs) {
      write_part("read", [&](LineWriter& line) { view_keys(line, input); });
    }
    if (record.weights.bytes.size() > 0 || record.kind == Kind::kProduct) {
      write_part("weights", [&](LineWriter& line) { weights_keys(line, record.weights); });
    }
    for (const Term& term : record.terms) {
      write_part("term", [&](LineWriter& line) { term_keys(line, term); });
      if (const std::optional<Scaling>& scaling = term.pixel_scaling) {
        write_part("by_pixel", [&](LineWriter& line) { scaling_keys(line, *scaling); });
      }
    }
    if (record.kind == Kind::kChannelSum) {
      write_part("summand", [&](LineWriter& line) { summand_keys(line, record.summand); });
    }
    write_part("rows", [&](LineWriter& line) { tap_keys(line, record.rows); });
    write_part("columns", [&](LineWriter& line) { tap_keys(line, record.columns); });
    write_part("finish", [&](LineWriter& line) { stage_keys(line, record.stage); });
    if (const std::optional<LookupTable>& table = record.stage.table) {
      write_part("table", [&](LineWriter& line) { number_list(line, "entries", *table); });
    }
    write_part("write", [&](LineWriter& line) { view_keys(line, record.output); });
    if (const std::optional<ModelPiece>& piece = record.piece) {
      write_part("piece", [&](LineWriter& line) { piece_keys(line, *piece); });
    }
  }

  std::string text_;
};

// The item at `index`, which is made if the list is too short.
template <typename T>
T& grown_to(std::vector<T>& items, size_t index) {
  items.resize(std::max(items.size(), index + 1));
  return items[index];
}

uint32_t id_of(LineReader& line) {
  uint32_t id = 0;
  line("id", id);
  return id;
}

class Reader {
 public:
  Network read(std::string_view text) && {
    read_lines(text, "network", [&](LineReader& line) { read_line(line); });
    for (const Record& record : records_) {
      grown_to(network_.operators, record.turn);
      grown_to(network_.reports, record.report);
      network_.layers.push_back(layer_of(record));
    }
    return std::move(network_);
  }

 private:
  void read_line(LineReader& line) {
    const std::string_view keyword = line.keyword();
    if (keyword == "buffer" || keyword == "constant") return read_buffer(line);
    if (keyword == "turn" || keyword == "report") {
      auto& lists = keyword == "turn" ? network_.operators : network_.reports;
      return number_list(line, "operators", grown_to(lists, id_of(line)));
    }
    if (const auto* name = std::ranges::find(kKindNames, keyword); name != kKindNames.end()) {
      records_.push_back({static_cast<Kind>(name - kKindNames.begin())});
      return layer_keys(line, records_.back());
    }
    if (records_.empty()) fail("bad-assembly", "'{}' must follow a layer", keyword);
    read_part(line, records_.back());
  }

  void read_buffer(LineReader& line) {
    const auto id = static_cast<BufferId>(id_of(line));
    Buffer& buffer = grown_to(network_.buffers, id);
    if (line.keyword() == "constant") {
      content_keys(line, buffer.constant.emplace());
      buffer.bytes = std::ssize(*buffer.constant);
    } else {
      line("bytes", buffer.bytes);
    }
    std::vector<uint32_t> tensors;
    buffer_keys(line, buffer, tensors);
    for (const uint32_t tensor : tensors) grown_to(network_.tensor_buffers, tensor) = id;
  }

  static void read_part(LineReader& line, Record& record) {
    const std::string_view keyword = line.keyword();
    if (keyword == "read") return view_keys(line, record.inputs.emplace_back());
    if (keyword == "weights") return weights_keys(line, record.weights);
    if (keyword == "term") return term_keys(line, record.terms.emplace_back());
    if (keyword == "by_pixel" && !record.terms.empty()) {
      return scaling_keys(line, record.terms.back().pixel_scaling.emplace());
    }
    if (keyword == "summand") return summand_keys(line, record.summand);
    if (keyword == "rows") return tap_keys(line, record.rows);
    if (keyword == "columns") return tap_keys(line, record.columns);
    if (keyword == "finish") return stage_keys(line, record.stage);
    if (keyword == "table") return number_list(line, "entries", record.stage.table.emplace());
    if (keyword == "write") return view_keys(line, record.output);
    if (keyword == "piece") return piece_keys(line, record.piece.emplace(ModelPiece{}));
    fail("bad-assembly", "'{}' is no part of a layer", keyword);
  }

  Network network_;
  std::vector<Record> records_;
};

}  // namespace

std::string to_text(const Network& network) { return Writer().write(network); }

Network parse_network(std::string_view text) { return Reader().read(text); }

}  // namespace systolix
