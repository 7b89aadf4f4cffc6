// Elements and small charts. Text only ever enters the page as text nodes.
const data = JSON.parse(document.getElementById("data").textContent);
const byId = (id) => document.getElementById(id);
const tidy = (value) => value.toLocaleString("en", { maximumSignificantDigits: Math.abs(value) < 1000 ? 4 : 21 });
const fromBase64 = (text) => Uint8Array.from(atob(text), (c) => c.charCodeAt(0));
const PALETTE = ["#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9", "#1a282f", "#8c8c00"];

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

function extent(values) {
  return values.reduce(([low, high], value) => [Math.min(low, value), Math.max(high, value)], [Infinity, -Infinity]);
}

// `draw` gets the two scales, and returns the marks.
function chart(title, [width, height], xRange, yRange, draw) {
  const [left, right, top, bottom] = [48, width - 8, 8, height - 20];
  const scale = ([low, high], from, to) => (value) => from + ((value - low) / (high - low || 1)) * (to - from);
  const label = (x, y, anchor, value) => shape("text", { x, y, "text-anchor": anchor }, tidy(Number(value.toPrecision(6))));
  const picture = shape("svg", { width, height, role: "img", "aria-label": title },
    shape("path", { d: `M${left},${top}V${bottom}H${right}`, fill: "none", stroke: "#d5dcd4" }),
    label(left, height - 5, "start", xRange[0]), label(right, height - 5, "end", xRange[1]),
    label(left - 4, bottom, "end", yRange[0]), label(left - 4, top + 8, "end", yRange[1]),
    ...draw(scale(xRange, left, right), scale(yRange, bottom, top)));
  return element("figure", {}, element("figcaption", {}, title), picture);
}

function histogram(title, values) {
  const [low, high] = values.length ? extent(values) : [0, 0];
  const whole = values.every(Number.isInteger);
  const step = (whole ? Math.ceil((high - low + 1) / 40) : ((high - low) / 40) * 1.000001) || 1;
  const counts = new Array(Math.floor((high - low) / step) + 1).fill(0);
  for (const value of values) ++counts[Math.floor((value - low) / step)];
  return chart(title, [360, 140], [low, low + counts.length * step], [0, Math.max(...counts)], (x, y) =>
    counts.map((count, bin) => {
      const from = low + bin * step;
      const height = count && Math.max(y(0) - y(count), 1);
      return shape("rect", { x: x(from), y: y(0) - height, width: x(from + step) - x(from) - 1, height, fill: "#2b9a8f" },
        shape("title", {}, `${count} from ${tidy(from)}`));
    }));
}

function showFacts(facts) {
  byId("facts").append(...Object.entries(facts).map(([name, value]) =>
    element("div", { className: "fact" }, element("b", {}, value), element("span", { className: "soft" }, name))));
}
