# A small vision transformer with one encoder block. See docs/layer-lists.md.
input: [1, 64, 64, 3]
layers:
  - {type: conv, filters: 64, kernel: 8, stride: 8}
  - {type: tokens, name: patches}
  - {type: layer_norm}
  - {type: attention, heads: 2, head_size: 32}
  - {type: add, with: patches, name: attended}
  - {type: layer_norm}
  - {type: dense, units: 256, activation: gelu}
  - {type: dense, units: 64}
  - {type: add, with: attended}
  - {type: global_average_pool}
  - {type: layer_norm}
  - {type: dense, units: 10}
  - {type: softmax}
