// The header and the row of figures.

const STATE_NAMES = { baking: "Baking", idle: "Idle", paused: "Paused", gone: "Not connected" };

// `state` is the daemon's, "gone", or "" for none.
function showState(state) {
  if (byId("state").className === state) return;
  byId("state").className = state;
  byId("state").textContent = STATE_NAMES[state] ?? state;
  byId("pause").hidden = state === "" || state === "gone";
  byId("pause").textContent = state === "paused" ? "Resume" : "Pause";
  byId("gone").hidden = state !== "gone";
  document.querySelector("main").classList.toggle("outdated", state === "gone");
}

const isPaused = () => byId("state").className === "paused";

function showProgress({ state, done, total }) {
  showState(state);
  byId("done").textContent = total === 0 ? "–" : `${formatCount(done)} / ${formatCount(total)}`;
  byId("progress").value = total === 0 ? 0 : done / total;
}

// The state and the progress are left to the events, which may be newer than `status`.
function showStatus(status) {
  const project = status.manifest.path.split("/").slice(-2).join("/");
  document.title = `${project} – Shader Baker`;
  byId("project").textContent = project;
  byId("project").title = status.manifest.path;
  byId("modes").textContent = [status.on_demand && "on demand", status.polling && "polling"].filter(Boolean).join(", ");

  byId("permutations").textContent = formatCount(status.permutations);
  byId("failed").textContent = status.failed === 0 ? "none failed" : `${formatCount(status.failed)} failed`;
  byId("failed").className = status.failed === 0 ? "quiet" : "alarm";
  byId("compiled").textContent = formatCount(status.compiled);

  const { hits, misses, faults } = status.cache;
  byId("hit-rate").textContent = hits + misses === 0 ? "–" : `${Math.floor((100 * hits) / (hits + misses))}%`;
  byId("look-ups").textContent =
    `${formatCount(hits)} of ${formatCount(hits + misses)}` + (faults ? `, ${counted(faults, "fault")}` : "");
}
