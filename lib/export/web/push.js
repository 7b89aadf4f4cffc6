// Draws the tracks of push_tracks.cpp, which also gives the units.
const MARKER = "M-30,-20 40,0 -30,20Z";

// Mean steps for each glyph and goal. Many different goals fall into twelve sectors.
function showMap() {
  byId("glyphs").hidden = false;
  const [size, left, top, mostLetters] = [21, 44, 20, 1500];
  const few = new Set(columns.goal_degrees).size <= 36;
  const goalOf = (row) => (few ? columns.goal_degrees[row] : Math.floor(columns.goal_degrees[row] / 30) * 30);
  const letters = [...new Set(columns.letter)].slice(0, mostLetters);
  const goals = [...new Set(everyRow.map(goalOf))].sort((a, b) => a - b);
  const cells = new Map(letters.map((letter) => [letter, goals.map(() => [])]));
  for (const row of everyRow) cells.get(columns.letter[row])?.[goals.indexOf(goalOf(row))].push(row);
  const meanSteps = (rows) => rows.reduce((sum, row) => sum + columns.steps[row], 0) / rows.length;
  const [low, high] = extent([...cells.values()].flat().filter((rows) => rows.length).map(meanSteps));

  const canvas = Object.assign(byId("map"), { width: left + size * letters.length, height: top + size * goals.length });
  const pen = canvas.getContext("2d");
  letters.forEach((letter, x) => cells.get(letter).forEach((rows, y) => {
    const share = (meanSteps(rows) - low) / (high - low || 1);
    pen.fillStyle = rows.length ? `hsl(174 55% ${92 - 68 * share}%)` : "#fff";
    if (rows.some((row) => columns.faults[row] || !columns.success[row])) pen.fillStyle = "#b3261e";
    pen.fillRect(left + x * size, top + y * size, size - 1, size - 1);
  }));
  Object.assign(pen, { fillStyle: "#1a282f", font: "12px system-ui, sans-serif", textAlign: "center" });
  letters.forEach((letter, x) => pen.fillText(letter, left + (x + 0.5) * size, top - 6));
  goals.forEach((goal, y) => pen.fillText(`${tidy(goal)}°`, left / 2, top + (y + 0.7) * size));
  if (letters.length) byId("legend").prepend(`Mean steps, from ${tidy(low)} (pale) to ${tidy(high)} (dark). `);

  const rowsAt = (event) =>
    cells.get(letters[Math.floor((event.offsetX - left) / size)])?.[Math.floor((event.offsetY - top) / size)] ?? [];
  canvas.onmousemove = (event) => {
    const rows = rowsAt(event);
    canvas.title = rows.length ? `${rows.length} episode(s), ${tidy(meanSteps(rows))} steps` : "";
  };
  canvas.onclick = (event) => {
    if (!rowsAt(event).length) return;
    listRows(rowsAt(event));
    choose(table.rows.find((row) => data.tracks[row]) ?? table.rows[0]);
  };
}

const stage = {
  caption: "Red is the part of the glyph that is off the goal.",
  milliseconds: 50,
  histograms: { "Final coverage": "coverage" },
  showMore: showMap,

  load(track) {
    this.track = track;
    this.outline = new Path2D(data.shared[track.body] ?? MARKER);
    this.states = new Uint16Array(fromBase64(track.states).buffer);
    return this.states.length / 6 - 1;
  },

  stateAt(step) {
    const [px, py, gx, gy, angle, coverage] = this.states.subarray(6 * step);
    return { pusher: [px / 100, py / 100], glyph: [gx / 100, gy / 100, angle / 10000], coverage: coverage / 60000 };
  },

  placed([x, y, angle]) {
    const path = new Path2D();
    path.addPath(this.outline, new DOMMatrix().translate(x, y).rotate((angle * 180) / Math.PI));
    return path;
  },

  draw(step, pen) {
    const state = this.stateAt(step);
    const fill = (path, colour) => {
      pen.fillStyle = colour;
      pen.fill(path);
    };
    const goal = this.placed(this.track.goal);
    fill(goal, "#bfded7");
    fill(this.placed(state.glyph), "#b3261e");
    pen.save();
    pen.clip(goal);
    fill(this.placed(state.glyph), "#ed7e43");
    pen.restore();
    pen.lineWidth = 1;
    pen.strokeStyle = "#2b9a8f";
    pen.stroke(goal);

    pen.beginPath();
    for (let past = 0; past <= step; ++past) pen.lineTo(...this.stateAt(past).pusher);
    pen.lineWidth = 2;
    pen.strokeStyle = "#1a282f66";
    pen.stroke();
    const pusher = new Path2D();
    pusher.arc(...state.pusher, this.track.radius, 0, 2 * Math.PI);
    fill(pusher, "#1a282f");
    return `coverage ${(100 * state.coverage).toFixed(1)}% (success at ${tidy(100 * this.track.threshold)}%)`;
  },
};
