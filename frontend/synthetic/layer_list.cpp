#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/support/error.h"
#include "core/support/text.h"
#include "core/support/yaml.h"
#include "frontend/synthetic/builder.h"
#include "frontend/synthetic/synthetic.h"
#include "frontend/synthetic/transformer.h"

namespace systolix {
namespace {

template <typename T>
using Choices = std::vector<std::pair<std::string_view, T>>;

template <typename... Args>
[[noreturn]] void refuse(const YAML::Node& node, fmt::format_string<Args...> format,
                         Args&&... args) {
  throw YAML::Exception(node.Mark(), fmt::format(format, std::forward<Args>(args)...));
}

int32_t count_in(const YAML::Node& node, std::string_view key) {
  const std::optional<int32_t> count = parse_count(node.Scalar());
  if (!count) refuse(node, "{} is '{}'; it must be a positive whole number", key, node.Scalar());
  return *count;
}

// A mapping, each of whose keys must be asked for.
class Keys {
 public:
  explicit Keys(const YAML::Node& map) : map_(map) {
    if (!map.IsMap()) refuse(map, "expected pairs of 'key: value'");
  }

  std::optional<YAML::Node> find(std::string_view key) {
    known_.push_back(key);
    const YAML::Node node = std::as_const(map_)[std::string(key)];
    if (node && node.IsNull()) refuse(map_, "{} is empty", key);
    return node ? std::optional(node) : std::nullopt;
  }

  YAML::Node get(std::string_view key) {
    const std::optional<YAML::Node> node = find(key);
    if (!node) refuse(map_, "the key '{}' is missing", key);
    return *node;
  }

  int32_t count(std::string_view key) { return count_in(get(key), key); }

  std::optional<int32_t> find_count(std::string_view key) {
    const std::optional<YAML::Node> node = find(key);
    return node ? std::optional(count_in(*node, key)) : std::nullopt;
  }

  // One number for both axes, or [height, width].
  using Pair = std::array<int32_t, 2>;
  Pair pair(std::string_view key, std::optional<Pair> usual = std::nullopt) {
    const std::optional<YAML::Node> node = usual ? find(key) : get(key);
    if (!node) return *usual;
    if (!node->IsSequence()) return {count_in(*node, key), count_in(*node, key)};
    if (node->size() != 2) refuse(*node, "{} must be one number or [height, width]", key);
    return {count_in((*node)[0], key), count_in((*node)[1], key)};
  }

  // The first choice is the default.
  template <typename T>
  T choice(std::string_view key, const Choices<T>& choices) {
    const std::optional<YAML::Node> node = find(key);
    std::vector<std::string_view> names;
    for (const auto& [name, value] : choices) {
      if (!node || lower_case(node->Scalar()) == name) return value;
      names.push_back(name);
    }
    refuse(*node, "{} is '{}'; it must be one of {}", key, node->Scalar(), fmt::join(names, ", "));
  }

  void finish() const {
    std::set<std::string> seen;
    for (const auto& entry : map_) {
      const std::string& key = entry.first.Scalar();
      if (!seen.insert(key).second) refuse(entry.first, "{} is given twice", key);
      if (std::ranges::count(known_, key) > 0) continue;
      refuse(entry.first, "unknown key '{}'; here the keys are {}", key, fmt::join(known_, ", "));
    }
  }

 private:
  YAML::Node map_;
  std::vector<std::string_view> known_;
};

class Reader {
 public:
  Graph read(const YAML::Node& root) && {
    if (!root.IsMap() || !root["layers"]) {
      refuse(root, "a layer list has the keys 'input' and 'layers'; a target file is no model");
    }
    Keys keys(root);
    const YAML::Node input = keys.get("input");
    const YAML::Node layers = keys.get("layers");
    keys.finish();
    blaming(input, "the input", [&] { read_input(input); });
    if (!layers.IsSequence() || layers.size() == 0) refuse(layers, "layers must be a list");
    for (const YAML::Node& layer : layers) blaming(layer, "the layer", [&] { read_layer(layer); });
    return std::move(builder_).finish();
  }

 private:
  enum class Type {
    kConv,
    kDepthwise,
    kDense,
    kMaxPool,
    kAveragePool,
    kGlobalAverage,
    kAdd,
    kTokens,
    kAttention,
    kLayerNorm,
    kSoftmax
  };

  static bool takes_activation(Type type) {
    return type == Type::kConv || type == Type::kDepthwise || type == Type::kDense ||
           type == Type::kMaxPool || type == Type::kAveragePool || type == Type::kAdd;
  }

  template <typename Action>
  static void blaming(const YAML::Node& node, const char* subject, Action action) {
    try {
      action();
    } catch (const UserError& error) {
      refuse(node, "{} {}", subject, error.what());
    }
  }

  void read_input(const YAML::Node& node) {
    if (!node.IsSequence() || node.size() < 2 || node.size() > 4) {
      refuse(node,
             "input must be [batch, height, width, channels], [batch, tokens, width] or [batch, "
             "features]");
    }
    Shape shape;
    for (const YAML::Node& extent : node) shape.push_back(count_in(extent, "an extent of input"));
    last_ = named_["input"] = builder_.input("input", shape);
  }

  TensorId tensor_named(const YAML::Node& node) const {
    const auto found = named_.find(node.Scalar());
    if (found == named_.end()) refuse(node, "no earlier layer is named '{}'", node.Scalar());
    return found->second;
  }

  void read_layer(const YAML::Node& node) {
    Keys keys(node);
    if (!node["type"])
      refuse(node, "a layer needs a type, as in {{type: conv, filters: 8, kernel: 3}}");
    const auto type = keys.choice<Type>("type", {{"conv", Type::kConv},
                                                 {"depthwise", Type::kDepthwise},
                                                 {"dense", Type::kDense},
                                                 {"max_pool", Type::kMaxPool},
                                                 {"average_pool", Type::kAveragePool},
                                                 {"global_average_pool", Type::kGlobalAverage},
                                                 {"add", Type::kAdd},
                                                 {"tokens", Type::kTokens},
                                                 {"attention", Type::kAttention},
                                                 {"layer_norm", Type::kLayerNorm},
                                                 {"softmax", Type::kSoftmax}});
    const std::optional<YAML::Node> name = keys.find("name");
    const std::optional<YAML::Node> from = keys.find("from");
    SyntheticBuilder::Layer layer{name ? name->Scalar() : "", from ? tensor_named(*from) : last_};
    std::optional<Activation> fused = Activation::kNone;  // TFLite cannot fuse GELU
    if (takes_activation(type)) {
      fused = keys.choice<std::optional<Activation>>("activation", {{"none", Activation::kNone},
                                                                    {"relu", Activation::kRelu},
                                                                    {"relu6", Activation::kRelu6},
                                                                    {"gelu", std::nullopt}});
    }
    layer.activation = fused.value_or(Activation::kNone);
    last_ = add_layer(type, layer, keys);
    if (!fused) last_ = add_gelu(builder_, layer.part("gelu", last_));
    keys.finish();
    if (name && !named_.emplace(layer.name, last_).second) {
      refuse(*name, "the name '{}' is taken", layer.name);
    }
  }

  TensorId add_layer(Type type, const SyntheticBuilder::Layer& layer, Keys& keys) {
    if (type == Type::kDense) return builder_.dense(layer, keys.count("units"));
    if (type == Type::kGlobalAverage) return builder_.global_average(layer);
    if (type == Type::kAdd) return builder_.add(layer, tensor_named(keys.get("with")));
    if (type == Type::kTokens) return add_tokens(builder_, layer);
    if (type == Type::kLayerNorm) return add_layer_norm(builder_, layer);
    if (type == Type::kSoftmax) return add_softmax(builder_, layer);
    if (type == Type::kAttention) {
      const int32_t heads = keys.count("heads");
      return add_attention(builder_, layer, heads, keys.find_count("head_size"));
    }

    const bool pools = type == Type::kMaxPool || type == Type::kAveragePool;
    constexpr Keys::Pair kOnes{1, 1};
    const Keys::Pair kernel = keys.pair("kernel");
    const Keys::Pair stride = keys.pair("stride", pools ? kernel : kOnes);
    const Keys::Pair dilation = pools ? kOnes : keys.pair("dilation", kOnes);
    const Window window{{kernel[0], stride[0], dilation[0]}, {kernel[1], stride[1], dilation[1]}};
    const auto padding =
        keys.choice<Padding>("padding", {{"same", Padding::kSame}, {"valid", Padding::kValid}});
    if (type == Type::kConv)
      return builder_.convolution(layer, window, padding, keys.count("filters"));
    if (!pools)
      return builder_.depthwise(layer, window, padding, keys.find_count("multiplier").value_or(1));
    return builder_.pool(layer,
                         type == Type::kMaxPool ? OpKind::kMaxPool2d : OpKind::kAveragePool2d,
                         window, padding);
  }

  SyntheticBuilder builder_;
  std::map<std::string, TensorId> named_;
  TensorId last_ = 0;
};

}  // namespace

Graph read_layer_list(const std::string& text, const std::string& source) {
  try {
    const std::vector<YAML::Node> documents = load_yaml_documents(text);
    if (documents.size() > 1 && !documents[1].IsNull()) refuse(documents[1], "a second document");
    return Reader().read(documents.empty() ? YAML::Node() : documents[0]);
  } catch (const YAML::ParserException& error) {
    fail("bad-layer-list", "{}:{}: this is not valid YAML ({}); {}", source, error.mark.line + 1,
         error.msg, kYamlAdvice);
  } catch (const YAML::Exception& error) {
    fail("bad-layer-list", "{}:{}: {}", source, std::max(error.mark.line, 0) + 1, error.msg);
  }
}

}  // namespace systolix
