// The report of `explore`.
const points = data.points.filter(point => point.error === null);
const front = points.filter(point => point.pareto).sort((a, b) => a.cost - b.cost);
const singledOut = points.find(point => point.best || point.nearest);
const hasHostWork = points.some(point => !point.host_only_converts_ends);
const marks = point => ['best', 'nearest', 'base'].filter(key => point[key]).join(', ');

const pointTip = point => [
  point.settings.join(' '),
  `${whole(point.cycles)} cycles, ${point.milliseconds.toFixed(3)} ms${point.host_only_converts_ends ? '' : ', without the host\'s work'}`,
  `${whole(point.luts)} LUTs, ${point.dsps} DSPs, ${point.block_rams} block RAMs`,
].join('\n');

function plot() {
  const costs = points.map(point => point.cost);
  const cycles = points.map(point => Math.max(point.cycles, 1));
  const chart = new Chart(
      1200, 440, logAxis(least(costs), largest(costs), cost => `${short(100 * cost)}%`),
      logAxis(least(cycles), largest(cycles)), 'Cycles against cost');
  const place = point => [point.cost, Math.max(point.cycles, 1)];
  chart.path(front.map(place), {class: 'guide'});
  for (const point of points.filter(each => !each.pareto)) {
    chart.dot(...place(point), {r: 4, fill: colour('overhead'), 'fill-opacity': 0.6}, pointTip(point));
  }
  for (const point of front) chart.dot(...place(point), {r: 6, fill: colour('array')}, pointTip(point));
  if (singledOut) chart.dot(...place(singledOut), {r: 8, fill: colour('data')}, pointTip(singledOut));
  const key = [['array', 'Pareto front'], ['overhead', 'other targets'], ...(singledOut ? [['data', singledOut.best ? 'chosen' : 'nearest to the goal']] : [])];
  return section(`Cycles against the share of ${data.part} that a target takes`, legend(key), chart.node);
}

const pointTable = rows => sortableTable([
  ['Settings', point => point.settings.join(' ')],
  ['Cycles', point => point.cycles, whole],
  ['ms', point => point.milliseconds, ms => ms.toFixed(3)],
  ...(hasHostWork ? [['Host elements', point => point.host_elements, whole], ['Host MACs', point => point.host_macs, whole]] : []),
  ['LUTs', point => point.luts, whole],
  ['DSPs', point => point.dsps],
  ['Block RAMs', point => point.block_rams],
  ['Cost', point => point.cost, percent],
  ['Is', marks],
], rows);

const failed = data.points.filter(point => point.error !== null);
showPage(
    (data.shortfall ? `None was chosen: ${data.shortfall}. ` : '') +
        `The base is ${data.target.name}, at ${data.target.clock_mhz} MHz. ` +
        (data.models.length > 1 ? 'Cycles and ms are those of all models, one after another. ' : '') +
        'Cost is the largest share of the part\'s LUTs, flip-flops, DSPs or block RAMs, by the resource model.' +
        (points.some(point => point.host_steps.length > 0) ? ' Accelerator only.' : '') +
        (data.host_difference ? ` Note: ${data.host_difference}.` : ''),
    [[whole(data.points.length), 'targets'], [whole(front.length), 'on the front'], [whole(failed.length), 'failed']],
    hostSteps(), plot(),
    section('Pareto front', 'No other target is both faster and cheaper with no more on the host, unless a row is here only for its mark.',
            pointTable(points.filter(point => point.pareto || marks(point)).sort((a, b) => a.cost - b.cost))),
    section('All targets', 'Click a heading to sort.', pointTable(points)),
    failed.length === 0 ? '' : section('Failed', '', sortableTable(
        [['Settings', point => point.settings.join(' ')], ['Error', point => point.error]], failed)));
