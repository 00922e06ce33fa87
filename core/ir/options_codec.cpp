#include "core/ir/options_codec.h"

#include <bit>
#include <tuple>
#include <type_traits>

#include "core/ir/shapes.h"

namespace systolix {
namespace {

// The stored order of each structure's fields, for writing and for reading.
auto fields(std::monostate& /*none*/) { return std::tie(); }
auto fields(WindowAxis& o) { return std::tie(o.size, o.stride, o.dilation, o.padding); }
auto fields(Window& o) { return std::tie(o.height, o.width); }
auto fields(FullyConnectedOptions& o) { return std::tie(o.rounding); }
auto fields(MatMulOptions& o) { return std::tie(o.transpose_left, o.transpose_right); }
auto fields(LeakyReluOptions& o) { return std::tie(o.alpha); }
auto fields(GeluOptions& o) { return std::tie(o.approximate); }
auto fields(SoftmaxOptions& o) { return std::tie(o.beta); }
auto fields(ResponseNormOptions& o) { return std::tie(o.radius, o.bias, o.alpha, o.beta); }
auto fields(ResizeOptions& o) { return std::tie(o.align_corners, o.half_pixel_centers); }
auto fields(Axis& o) { return std::tie(o.axis); }
auto fields(Axes& o) { return std::tie(o.axes); }
auto fields(SliceOptions& o) { return std::tie(o.begin, o.step, o.count); }
auto fields(PadOptions& o) { return std::tie(o.before, o.repeat_edge); }
auto fields(BlockOptions& o) { return std::tie(o.block, o.before); }
auto fields(GatherOptions& o) { return std::tie(o.axis, o.batch_dims); }
auto fields(BlockCopy::Loop& o) { return std::tie(o.count, o.source_stride, o.destination_stride); }
auto fields(BlockCopy& o) {
  return std::tie(o.input, o.output, o.fill, o.source_offset, o.destination_offset, o.loops);
}

// Calls `transfer` on each number of `value`, which it may read or replace, and `resize` on each
// list before its items.
template <typename T, typename Transfer, typename Resize>
void walk(T& value, const Transfer& transfer, const Resize& resize) {
  if constexpr (std::is_same_v<T, float>) {
    auto bits = std::bit_cast<uint32_t>(value);
    transfer(bits);
    value = std::bit_cast<float>(bits);
  } else if constexpr (std::is_scalar_v<T>) {
    transfer(value);
  } else if constexpr (requires { value.size(); }) {
    if constexpr (requires { value.clear(); }) resize(value);
    for (auto& item : value) walk(item, transfer, resize);
  } else {
    std::apply([&](auto&... field) { (walk(field, transfer, resize), ...); }, fields(value));
  }
}

template <size_t... Indices>
Options default_options(size_t index, std::index_sequence<Indices...> /*all*/) {
  return std::array{Options(std::in_place_index<Indices>)...}.at(index);
}

}  // namespace

std::vector<int64_t> encode_options(Options options) {
  std::vector<int64_t> words;
  const auto put = [&](auto number) { words.push_back(static_cast<int64_t>(number)); };
  std::visit([&](auto& o) { walk(o, put, [&](auto& list) { put(list.size()); }); }, options);
  return words;
}

Options decode_options(OpKind kind, std::span<const int64_t> words) {
  Options options = default_options(signature_of(kind).options_index,
                                    std::make_index_sequence<std::variant_size_v<Options>>());
  const auto take = [&]<typename T>(T& number) {
    if (words.empty()) return;  // a field newer than the file keeps its default
    number = static_cast<T>(words.front());
    require(static_cast<int64_t>(number) == words.front(), "an option is out of range");
    if constexpr (std::is_same_v<T, Rounding>) {
      require(number <= Rounding::kLitert, "a rounding mode is unknown");
    }
    words = words.subspan(1);
  };
  const auto resize = [&](auto& list) {
    uint32_t length = 0;
    take(length);
    require(length <= words.size(), "a list of options is cut short");
    list.resize(length);
  };
  std::visit([&](auto& o) { walk(o, take, resize); }, options);
  require(words.empty(), "{} has options from a later release", name_of(kind));
  return options;
}

}  // namespace systolix
