// The report of `estimate`.
const {target, layers, bus_rate: bandwidth} = data;
const multipliers = target.array.rows * target.array.columns;

// The key in a split, the colour and the label.
const causes = [
  ['array', 'array', 'array'],
  ['vector', 'vector', 'vector'],
  ['weight_stalls', 'weights', 'waiting for weights'],
  ['activation_stalls', 'data', 'waiting for data'],
  ['other', 'overhead', 'other'],
];

const layerTip = layer => [
  `${layer.title} [${layer.output_shape}]`,
  `${whole(layer.cycles)} cycles, ${percent(layer.utilisation)} utilisation`,
  ...causes.filter(([key]) => layer.split[key]).map(([key, , label]) => `${label}: ${whole(layer.split[key])}`),
].join('\n');

function timeline() {
  const lanes = Object.entries(data.timeline.lanes).reverse();
  const rows = {share: lane => (lane + 0.5) / lanes.length, ticks: [...lanes.keys()], label: lane => lanes[lane][0]};
  const chart = new Chart(1200, 150, linearAxis(data.cycles), rows, 'Timeline of the engines');
  lanes.forEach(([name, bars], lane) => {
    for (const [start, end, layer] of bars) {
      const shade = {fill: colour(name === 'loads' || name === 'stores' ? 'data' : name), 'fill-opacity': layer % 2 === 1 ? 0.65 : 1};
      chart.box([start, end], [lane - 0.38, lane + 0.38], shade,
                `${layers[layer]?.title ?? name}\ncycles ${whole(start)} to ${whole(end)}`);
    }
  });
  for (const start of data.timeline.segment_starts.slice(1)) {
    chart.path([[start, -0.5], [start, lanes.length - 0.5]], {class: 'guide'});
  }
  return section('Timeline', 'When each engine has an instruction under way, in cycles. Shades alternate by layer, and a dashed line is a host step.', chart.node);
}

function occupancy() {
  const capacity = target.scratchpad_bytes / 1024;
  const chart = new Chart(1200, 130, linearAxis(data.cycles), linearAxis(capacity, kib => `${kib} KiB`), 'Scratchpad in use');
  const step = data.cycles / data.occupancy.length;
  const outline = data.occupancy.flatMap((bytes, i) => [[i * step, bytes / 1024], [(i + 1) * step, bytes / 1024]]);
  chart.path([[0, 0], ...outline, [data.cycles, 0]], {fill: colour('array'), 'fill-opacity': 0.5});
  chart.path([[0, capacity], [data.cycles, capacity]], {class: 'guide'});
  return section('On-chip memory', `Bytes that have been written and will be read, of the scratchpad's ${size(target.scratchpad_bytes)}.`, chart.node);
}

function layerBars() {
  const index = linearAxis(layers.length);
  const places = {
    share: index.share,
    ticks: index.ticks.filter(i => i < layers.length).map(i => i + 0.5),
    label: place => `op ${layers[place - 0.5].operators[0]?.index ?? place - 0.5}`,
  };
  const chart = new Chart(1200, 210, places, linearAxis(largest(layers.map(layer => layer.cycles))), 'Cycles by layer');
  layers.forEach((layer, i) => {
    let below = 0;
    for (const [key, name] of causes.filter(([each]) => layer.split[each] > 0)) {
      chart.box([i + 0.08, i + 0.92], [below, below += layer.split[key]], {fill: colour(name)}, layerTip(layer));
    }
  });
  return section('Cycles by layer', legend(causes.map(([, name, label]) => [name, label])), chart.node);
}

function roofline() {
  const points = layers.filter(layer => layer.macs > 0 && layer.cycles > 0)
      .map(layer => ({layer, x: layer.macs / layer.dram_bytes, y: layer.macs / layer.cycles}));
  const ridge = multipliers / bandwidth;
  const xs = [ridge / 4, ridge * 4, ...points.map(point => point.x)];
  const ys = [least(xs) * bandwidth, multipliers, ...points.map(point => point.y)];
  const chart = new Chart(586, 270, logAxis(least(xs), largest(xs)), logAxis(least(ys), largest(ys)), 'Roofline');
  chart.path([[least(xs), least(xs) * bandwidth], [ridge, multipliers], [largest(xs), multipliers]], {class: 'guide'});
  for (const {layer, x, y} of points) {
    const r = 3 + 14 * Math.sqrt(layer.cycles / data.cycles);
    chart.dot(x, y, {r, fill: colour(layer.bound), 'fill-opacity': 0.65}, layerTip(layer));
  }
  return section('Roofline', 'MACs a cycle, against MACs a bus byte. A layer can pass the slope on data that came ahead of it.', chart.node);
}

function losses() {
  return section('Largest losses', 'Cycles beyond those of a fully busy array.', sortableTable([
    ['Layer', loss => layers[loss.layer].title],
    ['Cycles', loss => loss.cycles, whole],
    ['Mostly because', loss => loss.reason],
  ], data.losses));
}

function layerTable() {
  const bar = (_, layer) => html('div', {class: 'split', title: layerTip(layer)}, causes.map(([key, name]) =>
    html('i', {style: `flex: ${layer.split[key]}; background: ${colour(name)}`})));
  return section('Layers', 'Click a heading to sort. A layer\'s tooltip is its name in the model.', sortableTable([
    ['Layer', layer => layer.title, (title, layer) => html('span', {title: layer.name}, title)],
    ['Output', layer => layer.output_shape.join('\u00d7')],
    ['Mapping', layer => layer.mapping],
    ['MACs', layer => layer.macs, whole],
    ['Cycles', layer => layer.cycles, whole],
    ['Util', layer => layer.utilisation, percent],
    ['Bus bytes', layer => layer.dram_bytes, whole],
    ['Chip reads', layer => layer.on_chip_reads, whole],
    ['Chip writes', layer => layer.on_chip_writes, whole],
    ['Bound', layer => layer.bound],
    ['Busy', layer => (layer.split.array + layer.split.vector) / (layer.cycles || 1), bar],
  ], layers));
}

const timeNotes = [
  data.batch > 1 && `for a batch of ${data.batch}`,
  data.inferences_per_second === null ? 'accelerator only' : `${short(data.inferences_per_second)} a second`,
].filter(Boolean);
showPage(
    `Target ${target.name}: ${target.array.rows}\u00d7${target.array.columns} array, ` +
        `${target.on_chip_kib} KiB on chip, ${bandwidth} bytes a cycle, ${target.clock_mhz} MHz. ` +
        (data.misfit ? `Too big: ${data.misfit}. ` : '') +
        (data.host_steps.length > 0 ? 'Accelerator only.' : 'Nothing runs on the host.'),
    [
      [whole(data.cycles), `cycles in ${data.segments} segment${data.segments === 1 ? '' : 's'}`],
      [`${data.milliseconds.toFixed(3)} ms`, timeNotes.join('; ')],
      [percent(data.utilisation), `utilisation, ${short(data.macs)} MACs`],
      [size(data.dram_bytes), 'over the bus'],
      [size(data.peak_on_chip_bytes), 'on chip at the peak'],
      [size(data.external_bytes), 'of external memory'],
    ],
    hostSteps(), timeline(), occupancy(), layerBars(), html('div', {class: 'pair'}, roofline(), losses()), layerTable());
