// Plays one track of push_tracks.cpp, which also gives the units.
const player = { states: new Uint16Array(), track: null, outline: null, timer: null };
const MARKER = "M-30,-20 40,0 -30,20Z";

function stateAt(step) {
  const [px, py, gx, gy, angle, coverage] = player.states.subarray(6 * step);
  return { pusher: [px / 100, py / 100], glyph: [gx / 100, gy / 100, angle / 10000], coverage: coverage / 60000 };
}

function placed([x, y, angle]) {
  const path = new Path2D();
  path.addPath(player.outline, new DOMMatrix().translate(x, y).rotate((angle * 180) / Math.PI));
  return path;
}

function drawStep() {
  const step = Number(byId("scrub").value);
  const state = stateAt(step);
  const pen = byId("arena").getContext("2d");
  const fill = (path, colour) => {
    pen.fillStyle = colour;
    pen.fill(path);
  };
  fill(new Path2D("M0,0H640V640H0Z"), "#f1f4ef");
  const goal = placed(player.track.goal);
  fill(goal, "#bfded7");
  fill(placed(state.glyph), "#b3261e");
  pen.save();
  pen.clip(goal);
  fill(placed(state.glyph), "#ed7e43");
  pen.restore();
  pen.lineWidth = 1;
  pen.strokeStyle = "#2b9a8f";
  pen.stroke(goal);

  pen.beginPath();
  for (let past = 0; past <= step; ++past) pen.lineTo(...stateAt(past).pusher);
  pen.lineWidth = 2;
  pen.strokeStyle = "#1a282f66";
  pen.stroke();
  const pusher = new Path2D();
  pusher.arc(...state.pusher, player.track.radius, 0, 2 * Math.PI);
  fill(pusher, "#1a282f");
  byId("readout").textContent = `step ${step} of ${byId("scrub").max}, coverage ${(100 * state.coverage).toFixed(1)}%` +
    ` (success at ${tidy(100 * player.track.threshold)}%)`;
}

function setPlaying(playing) {
  clearInterval(player.timer);
  const scrub = byId("scrub");
  if (playing && scrub.value === scrub.max) scrub.value = 0;
  const advance = () => {
    scrub.stepUp();
    drawStep();
    if (scrub.value === scrub.max) setPlaying(false);
  };
  player.timer = playing ? setInterval(advance, 50) : null;
  byId("play").textContent = playing ? "Pause" : "Play";
}

function loadTrack(track, key) {
  setPlaying(false);
  byId("playing").textContent = track ? key : `${key} is not in this page; choose it with view --key`;
  byId("play").disabled = byId("scrub").disabled = !track;
  if (!track) {
    byId("arena").getContext("2d").clearRect(0, 0, 640, 640);
    byId("readout").textContent = "";
    return;
  }
  player.track = track;
  player.outline = new Path2D(data.outlines[track.body] ?? MARKER);
  player.states = new Uint16Array(Uint8Array.from(atob(track.states), (c) => c.charCodeAt(0)).buffer);
  byId("scrub").max = player.states.length / 6 - 1;
  byId("scrub").value = 0;
  drawStep();
}

byId("play").onclick = () => setPlaying(player.timer === null);
byId("scrub").oninput = () => {
  setPlaying(false);
  drawStep();
};
