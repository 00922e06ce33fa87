input: [1, 6, 6, 2]
layers:
  - {name: edges, type: conv, filters: 8, kernel: 3, activation: relu}
