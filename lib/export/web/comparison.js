document.title = byId("name").textContent = data.title;
byId("method").textContent = data.method;

for (const { title, lines } of data.charts) {
  const named = Object.entries(lines);
  const points = named.flatMap(([, line]) => line);
  const ranges = [0, 1].map((axis) => extent(points.map((point) => point[axis])));
  const figure = chart(title, [540, 280], ...ranges, (x, y) => named.map(([name, line], index) =>
    shape("polyline", { points: line.map((point) => [x(point[0]), y(point[1])]).join(" "), fill: "none", stroke: PALETTE[index], "stroke-width": 2 },
      shape("title", {}, name))));
  figure.append(element("p", { className: "legend" }, ...named.map(([name], index) =>
    element("span", { style: `color: ${PALETTE[index]}` }, `■ ${name}`))));
  byId("charts").append(figure);
}

for (const { title, rows } of data.tables) {
  byId("tables").append(element("h2", {}, title), element("table", {}, ...rows.map((row, index) =>
    element("tr", {}, ...row.map((text) => element(index ? "td" : "th", {}, text))))));
}
