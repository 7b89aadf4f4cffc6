// Draws the tracks of carry_tracks.cpp, which also gives the units.
const HALF_SIDE = 180;
const SPHERE_RADIUS = 30;
const CELLS = 16;

const stage = {
  caption: "The plate from above, with forward up. Teal cells are the contact map; the dashed line is 3 cm from the edge.",
  milliseconds: 20,
  histograms: { "Mean margin": "margin" },

  load(track) {
    this.spheres = track.spheres;
    this.width = 6 + 2 * track.spheres + CELLS;
    this.values = new Int16Array(fromBase64(track.states).buffer);
    return this.values.length / this.width - 1;
  },

  draw(step, pen) {
    const state = this.values.subarray(step * this.width, (step + 1) * this.width);
    const cell = (2 * HALF_SIDE) / CELLS;
    pen.save();
    pen.setTransform(0, -1.5, -1.5, 0, 320, 320);
    state.subarray(-CELLS).forEach((word, x) => {
      for (let y = 0; y < CELLS; ++y) {
        pen.fillStyle = (word >> y) & 1 ? "#2b9a8f" : "#ffffff";
        pen.fillRect(x * cell - HALF_SIDE, y * cell - HALF_SIDE, cell - 1, cell - 1);
      }
    });
    Object.assign(pen, { strokeStyle: "#ed7e43", fillStyle: "#ed7e4333", lineWidth: 2 });
    for (let i = 0; i < this.spheres; ++i) {
      pen.beginPath();
      pen.arc(state[6 + 2 * i], state[7 + 2 * i], SPHERE_RADIUS, 0, 2 * Math.PI);
      pen.fill();
      pen.stroke();
    }
    Object.assign(pen, { strokeStyle: "#5c6b70", lineWidth: 0.7 });
    pen.setLineDash([4, 4]);
    pen.strokeRect(-150, -150, 300, 300);
    pen.restore();
    const [speed, yaw, roll, pitch, wantedSpeed, wantedYaw] = [...state].map((value) => (value / 1000).toFixed(2));
    return `speed ${speed} (${wantedSpeed}), yaw ${yaw} (${wantedYaw}), tilt ${roll}, ${pitch}`;
  },
};
