# A network by its shapes alone, for `estimate`, `explore` and `verify`. See docs/layer-lists.md.
input: [1, 96, 96, 3]
layers:
  - {type: conv, filters: 16, kernel: 3, stride: 2, activation: relu6, name: stem}
  - {type: conv, filters: 64, kernel: 1, activation: relu6}
  - {type: depthwise, kernel: 3, activation: relu6}
  - {type: conv, filters: 16, kernel: 1}
  - {type: add, with: stem}
  - {type: max_pool, kernel: 2}
  - {type: conv, filters: 64, kernel: 3, stride: 2, activation: relu}
  - {type: global_average_pool}
  - {type: dense, units: 10}
