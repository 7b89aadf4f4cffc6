// Plays one track. The task's own script gives `stage`: its caption and its milliseconds a step,
// load(track), which returns the last step, and draw(step, pen), which returns a line of text.
let timer = null;

function drawStep() {
  const pen = byId("arena").getContext("2d");
  pen.fillStyle = "#f1f4ef";
  pen.fillRect(0, 0, 640, 640);
  const step = Number(byId("scrub").value);
  byId("readout").textContent = `step ${step} of ${byId("scrub").max}, ${stage.draw(step, pen)}`;
}

function setPlaying(playing) {
  clearInterval(timer);
  const scrub = byId("scrub");
  if (playing && scrub.value === scrub.max) scrub.value = 0;
  const advance = () => {
    scrub.stepUp();
    drawStep();
    if (scrub.value === scrub.max) setPlaying(false);
  };
  timer = playing ? setInterval(advance, stage.milliseconds) : null;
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
  byId("scrub").max = stage.load(track);
  byId("scrub").value = 0;
  drawStep();
}

byId("caption").textContent = stage.caption;
byId("play").onclick = () => setPlaying(timer === null);
byId("scrub").oninput = () => {
  setPlaying(false);
  drawStep();
};
