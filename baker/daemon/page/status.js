// The header and the row of figures.

const STATE_NAMES = { baking: "Baking", idle: "Idle", paused: "Paused", gone: "Not connected", refused: "Refused" };

// `state` is the daemon's, "gone", "refused", or "" for none.
function showState(state) {
  if (byId("state").className === state) return;
  const isConnected = !["", "gone", "refused"].includes(state);
  byId("state").className = state;
  byId("state").textContent = STATE_NAMES[state] ?? state;
  byId("pause").hidden = !isConnected;
  byId("pause").textContent = state === "paused" ? "Resume" : "Pause";
  document.querySelector("main").classList.toggle("disconnected", !isConnected);
}

const isPaused = () => byId("state").className === "paused";

// The state and the progress come from the events, which may be newer than the status.
let lastProgress = { done: 0, total: 0 };
let lastStatus = { permutations: 0, waiting: 0, outdated: 0 };

function showBackgroundBake() {
  const { permutations, waiting, outdated, on_demand, polling } = lastStatus;
  const { done, total } = isPaused() ? { done: permutations - waiting, total: permutations } : lastProgress;
  const fraction = total === 0 ? "–" : `${formatCount(done)} / ${formatCount(total)}`;
  byId("done").textContent = isPaused() ? `${formatCount(waiting)} waiting` : fraction;
  byId("progress").value = total === 0 ? 0 : done / total;
  const remarks = [
    isPaused() && outdated && counted(outdated, "outdated result"),
    on_demand && "on demand",
    polling && "polling",
  ];
  byId("modes").textContent = remarks.filter(Boolean).join(", ");
}

function showProgress(progress) {
  lastProgress = progress;
  showState(progress.state);
  showBackgroundBake();
}

function showStatus(status) {
  lastStatus = status;
  const project = status.manifest.path.split("/").slice(-2).join("/");
  document.title = `${project} – Shader Baker`;
  byId("project").textContent = project;
  byId("project").title = status.manifest.path;
  showBackgroundBake();

  const errors = status.diagnostics.filter(({ severity }) => severity === "error");
  const when = errors.every(({ outdated }) => outdated) ? " before the last change" : "";
  byId("permutations").textContent = formatCount(status.permutations);
  byId("failed").textContent = status.failed === 0 ? "none failed" : `${formatCount(status.failed)} failed${when}`;
  byId("failed").className = status.failed === 0 ? "quiet" : "alarm";
  byId("compiled").textContent = formatCount(status.compiled);

  const { unique_hits: hits, unique_misses: misses, faults } = status.cache;
  byId("hit-rate").textContent = hits + misses === 0 ? "–" : `${Math.floor((100 * hits) / (hits + misses))}%`;
  byId("look-ups").textContent =
    `${formatCount(hits)} of ${formatCount(hits + misses)}` + (faults ? `, ${counted(faults, "fault")}` : "");
}
