// Draws the tracks of shelf_tracks.cpp, which also gives the units.
const DEPTH_SIZE = 96;

// `colourAt` gives red, green and blue for a pixel, which is drawn as a block.
function paint(pen, [left, top, width, height], [columns, rows], colourAt) {
  const pixels = new ImageData(columns, rows);
  for (let i = 0; i < columns * rows; ++i) pixels.data.set([...colourAt(i % columns, Math.floor(i / columns)), 255], 4 * i);
  const canvas = new OffscreenCanvas(columns, rows);
  canvas.getContext("2d").putImageData(pixels, 0, 0);
  pen.imageSmoothingEnabled = false;
  pen.drawImage(canvas, left, top, width, height);
}

function drawScene(pen, state) {
  pen.save();
  pen.setTransform(0.65, 0, 0, -0.65, 10, 300);
  pen.fillStyle = "#ffffff";
  pen.fillRect(0, 0, 600, 400);
  for (const [kind, width, depth, x, y, yaw, round] of state.objects) {
    const outline = new Path2D();
    if (round) outline.arc(0, 0, width / 2, 0, 2 * Math.PI);
    else outline.rect(-width / 2, -depth / 2, width, depth);
    const placed = new Path2D();
    placed.addPath(outline, new DOMMatrix().translate(x, y).rotate((yaw * 180) / Math.PI));
    pen.fillStyle = `hsl(${kind * 67} 45% ${kind <= 5 ? 45 : 70}%)`;
    pen.fill(placed);
  }
  state.pushes.forEach(([fromX, fromY, toX, toY], index) => {
    Object.assign(pen, index === state.chosen ? { strokeStyle: "#b3261e", lineWidth: 6 } : { strokeStyle: "#1a282f44", lineWidth: 2 });
    pen.stroke(new Path2D(`M${fromX},${fromY} ${toX},${toY}`));
  });
  pen.restore();
}

const stage = {
  caption: "From above, with the opening at the bottom. Lines are candidate pushes; the red one leads to the next state. Targets are means over height, each scaled to its own peak.",
  milliseconds: 900,
  histograms: { "Hidden objects": "hidden", Occlusion: "occlusion" },

  load(track) {
    this.track = track;
    return track.states.length - 1;
  },

  draw(step, pen) {
    const { across, deep, states } = this.track;
    const state = states[step];
    const title = (text, x, y) => {
      Object.assign(pen, { fillStyle: "#1a282f", font: "20px system-ui, sans-serif" });
      pen.fillText(text, x, y);
    };
    drawScene(pen, state);
    title("scene", 10, 30);
    const depth = fromBase64(state.depth);
    paint(pen, [410, 40, 220, 220], [DEPTH_SIZE, DEPTH_SIZE], (x, y) => {
      const value = depth[y * DEPTH_SIZE + x];
      return new Array(3).fill(value && 510 - 2 * value);
    });
    title("depth", 410, 30);
    ["y_view", "y_push", "y_grasp"].forEach((name, index) => {
      const map = fromBase64(state[name]);
      const peak = extent(map)[1] || 1;
      paint(pen, [10 + 210 * index, 420, 200, 133], [across, deep], (x, y) =>
        [43, 154, 143].map((full) => 255 + ((full - 255) * map[x * deep + deep - 1 - y]) / peak));
      title(name, 10 + 210 * index, 410);
    });
    return `depth from camera ${state.camera}`;
  },
};
