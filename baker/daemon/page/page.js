// Signs in, and keeps the page current. An event only says that something is outdated; the page then asks for it, so
// it never polls.

const TOKEN_KEY = "baker-token";
const RETRY_MS = 1000;
// After a refresh, the page waits this many times as long as it took. That bounds the daemon's load in a large project.
const THROTTLE_FACTOR = 4;
const MIN_THROTTLE_MS = 250;
const MAX_THROTTLE_MS = 5000;

const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

const shaders = new ShaderList(refresh);
const outdated = { status: false, list: false };
let connection = null;
let refreshWanted = false;
let refreshing = false;

async function loadOutdated(from) {
  const { status, list } = outdated;
  outdated.status = outdated.list = false;
  if (status) {
    shaders.markOutdated();
    const answer = await from.json("/v1/status");
    showStatus(answer);
    showProblems(answer);
  }
  if (list) shaders.replace(await from.json("/v1/shaders"));
  await shaders.load(from);
}

async function refresh() {
  refreshWanted = true;
  if (refreshing) return;
  refreshing = true;
  while (refreshWanted && connection) {
    refreshWanted = false;
    const [from, start] = [connection, performance.now()];
    // The next connection loads everything again.
    await warnIfUnanswered("update this page", loadOutdated(from)).catch((error) => from.close(error));
    const throttle = THROTTLE_FACTOR * (performance.now() - start);
    await sleep(clamp(throttle, MIN_THROTTLE_MS, MAX_THROTTLE_MS));
  }
  refreshing = false;
}

function invalidate({ list }) {
  outdated.status = true;
  outdated.list ||= list;
  refresh();
}

function onOpen() {
  showNotice("gone", "");
  showNotice("click-failed", "");
  byId("sign-in").hidden = true;
  document.querySelector("main").hidden = false;
  invalidate({ list: true });
}

function onEvent(name, data) {
  if (name === "progress") showProgress(JSON.parse(data));
  invalidate({ list: name === "manifest" || name === "reset" });
}

function askForToken({ refused }) {
  sessionStorage.removeItem(TOKEN_KEY);
  showState("");
  showNotice("gone", "");
  document.querySelector("main").hidden = true;
  byId("sign-in").hidden = false;
  byId("refused").hidden = !refused;
  byId("token").focus();
}

// Replaces the connection. A hidden tab holds none, since a browser has only six for each server.
async function connect() {
  connection?.close();
  connection = null;
  if (document.hidden) return;
  const token = sessionStorage.getItem(TOKEN_KEY);
  if (!token) return askForToken({ refused: false });

  const mine = (connection = new Connection(token));
  mine.close(await mine.listen(onOpen, onEvent).catch((error) => error));
  const failure = mine.closedBy;
  if (connection !== mine) return;
  if (failure?.status === 401) return askForToken({ refused: true });
  showState(failure instanceof Refusal ? "refused" : "gone");
  showNotice("gone", describeDisconnection(failure));
  // The cause may be the token, if it is one for the shared cache, or else a flag that the daemon lacks.
  byId("sign-in").hidden = failure?.status !== 403;
  byId("refused").hidden = true;
  await sleep(RETRY_MS);
  if (connection === mine) connect();
}

// A fragment goes to no server. It is taken out of the address so that it is not bookmarked or shown.
function takeTokenFromAddress() {
  const [, encoded] = /^#token=(.*)/.exec(location.hash) ?? [];
  if (encoded === undefined) return;
  history.replaceState(null, "", location.pathname);
  let token = encoded;
  try {
    token = decodeURIComponent(encoded);
  } catch {
    // It has a bare %, so it was not encoded.
  }
  sessionStorage.setItem(TOKEN_KEY, token);
}

function start() {
  takeTokenFromAddress();
  connect();
}

async function togglePause() {
  const action = isPaused() ? "resume" : "pause";
  showNotice("click-failed", "");
  try {
    await warnIfUnanswered(action, connection.request(`/v1/${action}`, "POST"));
  } catch (error) {
    showNotice("click-failed", describeFailure(action, error));
  }
}

function redraw() {
  showLegend();
  shaders.draw();
}

byId("sign-in").addEventListener("submit", (event) => {
  event.preventDefault();
  sessionStorage.setItem(TOKEN_KEY, byId("token").value.trim());
  byId("token").value = "";
  connect();
});
byId("pause").addEventListener("click", togglePause);
document.addEventListener("visibilitychange", connect);
// No event tells of what a request bakes for the first time.
addEventListener("focus", () => invalidate({ list: false }));
addEventListener("hashchange", start);
addEventListener("resize", redraw);
touchScreen.addEventListener("change", redraw);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);

redraw();
start();
