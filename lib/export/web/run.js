const { recipe, metrics } = data;

function curve(name, range) {
  const lines = metrics.filter((line) => name in line);
  const yRange = range ?? extent(lines.map((line) => line[name]));
  return chart(name.replace("_", " "), [360, 220], [0, metrics.at(-1).update], yRange, (x, y) => [
    shape("polyline", { points: lines.map((line) => [x(line.update), y(line[name])]).join(" "), fill: "none", stroke: "#2b9a8f" }),
    ...lines.map((line) => shape("circle", { cx: x(line.update), cy: y(line[name]), r: range ? 3 : 1, fill: "#2b9a8f" },
      shape("title", {}, `${tidy(line[name])} at update ${tidy(line.update)}`))),
  ]);
}

const successes = new Set(metrics.flatMap(Object.keys).filter((name) => name.endsWith("_success")));
const others = ["loss", "spheres", "margin"].filter((name) => metrics.some((line) => name in line));
byId("curves").append(...others.map((name) => curve(name)), ...[...successes].map((name) => curve(name, [0, 1])));
showFacts({
  model: Object.values(recipe.model).filter((value) => typeof value === "string").reverse().join(", ") || recipe.task,
  updates: tidy(metrics.at(-1).update),
  minutes: (metrics.at(-1).seconds / 60).toFixed(1),
});
byId("settings").textContent = JSON.stringify({ data: data.data, recipe }, null, 2);
