// What the reports share. Text from a model reaches the page only as text nodes.
'use strict';

const data = JSON.parse(document.getElementById('data').textContent);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children.flat()) node.append(child);
  return node;
}
const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

const colour = name => `var(--${name})`;
const whole = number => Math.round(number).toLocaleString('en-US');
const short = number =>
  number.toLocaleString('en-US', {notation: 'compact', maximumSignificantDigits: 3});
const percent = share => `${(100 * share).toFixed(1)}%`;
const size = bytes =>
  bytes < 2 ** 20 ? `${(bytes / 2 ** 10).toFixed(1)} KiB` : `${(bytes / 2 ** 20).toFixed(1)} MiB`;
const largest = numbers => numbers.reduce((a, b) => Math.max(a, b), 0);
const least = numbers => numbers.reduce((a, b) => Math.min(a, b), Infinity);

// An axis maps values to shares of its length, and has round values for its ticks.
function linearAxis(max, label = short) {
  max = max || 1;
  const unit = 10 ** Math.floor(Math.log10(max / 4));
  const step = Math.max(1, unit * [1, 2, 5, 10].find(factor => max / (unit * factor) <= 6));
  const ticks = Array.from({length: Math.floor(max / step) + 1}, (_, i) => i * step);
  return {share: value => value / max, ticks, label};
}

function logAxis(min, max, label = short) {
  const low = Math.log10(min / 1.3);
  const high = Math.log10(max * 1.3);
  const ticks = [];
  for (let power = Math.floor(low); power <= high; power++) {
    for (const factor of high - low > 3 ? [1] : [1, 2, 5]) ticks.push(factor * 10 ** power);
  }
  const share = value => (Math.log10(value) - low) / (high - low);
  return {share, ticks: ticks.filter(tick => share(tick) >= 0 && share(tick) <= 1), label};
}

class Chart {
  constructor(width, height, xAxis, yAxis, description) {
    const [left, right, top, bottom] = [62, width - 16, 8, height - 22];
    this.x = value => left + xAxis.share(value) * (right - left);
    this.y = value => bottom - yAxis.share(value) * (bottom - top);
    this.node = svg('svg', {viewBox: `0 0 ${width} ${height}`, role: 'img', 'aria-label': description});
    for (const tick of xAxis.ticks) {
      const x = this.x(tick);
      this.add('line', {class: 'grid', x1: x, x2: x, y1: top, y2: bottom});
      this.add('text', {x, y: bottom + 16, 'text-anchor': 'middle'}).append(xAxis.label(tick));
    }
    for (const tick of yAxis.ticks) {
      const y = this.y(tick);
      this.add('line', {class: 'grid', x1: left, x2: right, y1: y, y2: y});
      this.add('text', {x: left - 6, y: y + 4, 'text-anchor': 'end'}).append(yAxis.label(tick));
    }
  }

  add(tag, attributes, tip) {
    return this.node.appendChild(svg(tag, attributes, tip ? svg('title', {}, tip) : []));
  }

  box([x0, x1], [y0, y1], attributes, tip) {
    const width = Math.max(this.x(x1) - this.x(x0), 0.3);
    const height = this.y(y0) - this.y(y1);
    this.add('rect', {x: this.x(x0), y: this.y(y1), width, height, ...attributes}, tip);
  }

  dot(x, y, attributes, tip) {
    this.add('circle', {cx: this.x(x), cy: this.y(y), ...attributes}, tip);
  }

  path(points, attributes) {
    const d = `M${points.map(([x, y]) => `${this.x(x)},${this.y(y)}`).join('L')}`;
    this.add('path', {d, ...attributes});
  }
}

const section = (title, note, ...content) =>
  html('section', {}, html('h2', {}, title), html('p', {}, note), content);

const legend = entries => html('span', {class: 'legend'}, entries.map(([name, label]) =>
  html('span', {}, html('i', {style: `background: ${colour(name)}`}), label)));

// Each column is [title, value of a row, how to show it]. Numbers sort largest first.
function sortableTable(columns, rows) {
  const isNumber = value => rows.length > 0 && typeof value(rows[0]) === 'number';
  const cell = (row, [, value, show = String]) =>
    html('td', isNumber(value) ? {class: 'number'} : {}, show(value(row), row));
  const lines = rows.map(row => ({row, node: html('tr', {}, columns.map(c => cell(row, c)))}));
  const body = html('tbody', {}, lines.map(line => line.node));
  const heads = columns.map(([title, value]) => {
    const head = html('th', {tabindex: 0, class: isNumber(value) ? 'number' : ''}, title);
    head.onclick = () => {
      const before = head.getAttribute('aria-sort');
      const descends = before ? before === 'ascending' : isNumber(value);
      for (const other of heads) other.removeAttribute('aria-sort');
      head.setAttribute('aria-sort', descends ? 'descending' : 'ascending');
      const order = isNumber(value) ? (a, b) => a - b : new Intl.Collator('en', {numeric: true}).compare;
      lines.sort((a, b) => (descends ? -1 : 1) * order(value(a.row), value(b.row)));
      for (const line of lines) body.append(line.node);
    };
    head.onkeydown = event => { if (event.key === 'Enter') head.click(); };
    return head;
  });
  return html('table', {}, html('thead', {}, html('tr', {}, heads)), body);
}

// Nothing, if the host has no steps.
function hostSteps() {
  if (data.host_steps.length === 0) return '';
  const tally = operators => {
    const counts = new Map();
    for (const {name} of operators) counts.set(name, (counts.get(name) ?? 0) + 1);
    return [...counts].map(([name, count]) => count > 1 ? `${name} x${count}` : name).join(', ');
  };
  return section('On the host', 'No count of cycles includes these steps.', sortableTable([
    ...(data.models ? [['Model', step => step.model]] : []),
    ['Runs', step => step.segments_before ? `after segment ${step.segments_before}` : 'at the start'],
    ['Operators', step => tally(step.operators)],
    ['Elements', step => step.elements, whole],
    ['MACs', step => step.macs, whole],
    ['Converts an end', step => step.converts_an_end ? 'yes' : 'no'],
  ], data.host_steps));
}

function showPage(subtitle, figures, ...sections) {
  document.title = `${data.title} - Systolix`;
  document.body.append(
      html('h1', {}, data.title),
      data.host_warning ? html('p', {class: 'warning'}, `Incomplete: ${data.host_warning}.`) : '',
      html('p', {}, subtitle),
      html('div', {class: 'figures'},
           figures.map(([value, label]) => html('div', {}, html('b', {}, value), label))),
      ...sections);
}
