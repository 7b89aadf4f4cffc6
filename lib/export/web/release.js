const { facts, audit, columns } = data;
const PAGE_ROWS = 20;
const everyRow = columns.key.map((_, row) => row);
const table = { rows: everyRow, sortedBy: "steps", descending: true, page: 0, chosen: null };

columns.faults = everyRow.map(() => 0);
const rowOfKey = new Map(columns.key.map((key, row) => [key, row]));
for (const fault of audit.failed) if (rowOfKey.has(fault.key)) ++columns.faults[rowOfKey.get(fault.key)];

const playButton = (row) => element("button", { onclick: () => choose(row) }, columns.key[row]);
const cell = (content) => element("td", {}, content);

function choose(row) {
  table.chosen = row;
  loadTrack(data.tracks[row], columns.key[row]);
  showTable();
}

function showTable() {
  const names = [...data.names, "faults"];
  const heading = (name) => element("th", {}, element("button", { onclick: () => sortBy(name) },
    name.replace("_degrees", "") + (name === table.sortedBy ? (table.descending ? " ▾" : " ▴") : "")));
  const first = table.page * PAGE_ROWS;
  const shown = table.rows.slice(first, first + PAGE_ROWS);
  byId("episodes").replaceChildren(element("tr", {}, ...names.map(heading)), ...shown.map((row) =>
    element("tr", { className: row === table.chosen ? "chosen" : "" },
      cell(data.tracks[row] ? playButton(row) : columns.key[row]),
      ...names.slice(1).map((name) => cell(String(columns[name][row]))))));
  byId("range").textContent = `${first + Math.min(shown.length, 1)} to ${first + shown.length} of ${tidy(table.rows.length)}`;
  byId("previous").disabled = table.page === 0;
  byId("next").disabled = first + PAGE_ROWS >= table.rows.length;
}

function listRows(rows) {
  const values = columns[table.sortedBy];
  const sign = table.descending ? -1 : 1;
  table.rows = [...rows].sort((a, b) => sign * ((values[a] > values[b]) - (values[a] < values[b])));
  table.page = 0;
  byId("all").hidden = rows.length === everyRow.length;
  showTable();
}

// The first click on a column brings its worst episodes to the top.
function sortBy(name) {
  table.descending = name === table.sortedBy ? !table.descending : ["steps", "attempts", "faults", "hidden", "occlusion"].includes(name);
  table.sortedBy = name;
  listRows(table.rows);
}

function showAudit() {
  const verdict = audit.failed.length ? `${tidy(audit.failed.length)} fault(s)` : "Passed";
  byId("verdict").append(element("b", { className: audit.failed.length ? "bad" : "good" }, `${verdict}. `),
    `${tidy(audit.episodes)} of ${tidy(audit.listed)} episodes checked, ${tidy(audit.replayed)} replayed; ` +
    `largest state error ${tidy(audit.max_state_error)}.`);
  const line = (...cells) => byId("findings").append(element("tr", {}, ...cells.map(cell)));
  for (const fault of audit.failed.slice(0, 500)) {
    line(rowOfKey.has(fault.key) ? playButton(rowOfKey.get(fault.key)) : fault.key,
      fault.check + ("step" in fault ? ` at step ${fault.step}` : ""), fault.detail);
  }
  for (const skip of audit.skipped) line(`${tidy(skip.episodes)} episode(s)`, `${skip.check} skipped`, skip.reason);
  for (const [name, spread] of Object.entries({ ...audit.measures, ...audit.on_other_engine })) {
    line(name.replaceAll("_", " "), `mean ${tidy(spread.mean)}`, `95th percentile ${tidy(spread.p95)}, largest ${tidy(spread.max)}`);
  }
}

document.title = byId("name").textContent = facts.release.name || `A ${facts.task} release`;
byId("hash").textContent = facts.content_sha256 ? `content SHA-256 ${facts.content_sha256}` : "";
byId("settings").textContent = JSON.stringify(facts.pipeline ?? facts.origins, null, 2);
showFacts({
  episodes: tidy(facts.episodes),
  successes: tidy(facts.successes ?? facts.episodes),
  attempts: tidy(facts.attempts ?? facts.episodes),
  gaps: tidy(facts.gaps.length),
  steps: tidy(facts.steps),
  "mean length": tidy(facts.length.mean ?? 0),
  [`MB, ${facts.output.format} with ${facts.output.compression}`]: tidy(Math.round(facts.bytes / 1e5) / 10),
});
byId("histograms").append(histogram("Steps", columns.steps), histogram("Attempts", columns.attempts),
  ...Object.entries(stage.histograms).map(([title, name]) => histogram(title, columns[name])));
byId("playable").textContent = `${tidy(Object.keys(data.tracks).length)} underlined episodes can be played.`;
byId("all").onclick = () => listRows(everyRow);
for (const [id, change] of [["previous", -1], ["next", 1]]) {
  byId(id).onclick = () => {
    table.page += change;
    showTable();
  };
}
showAudit();
stage.showMore?.();
if (audit.failed.length) table.sortedBy = "faults";
listRows(everyRow);
if (everyRow.length) choose(table.rows[0]);
