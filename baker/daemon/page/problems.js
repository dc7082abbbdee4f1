// The errors and warnings of the manifest and of the shaders.

const MAX_ERRORS = 20;
const MAX_WARNINGS = 200;
const MAX_UNFOLDED_WARNINGS = 3;
const MAX_AFFECTED = 5;
const MAX_INCLUDES = 10;

function describePermutations({ shader, permutations, of, shared }) {
  if (of === 1) return shader;
  if (permutations === of) return `all ${formatCount(of)} permutations of ${shader}`;
  const values = Object.entries(shared).map(([axis, value]) => `${axis}=${value}`);
  const common = values.length === 0 ? "" : `, ${permutations === 1 ? "with" : "all with"} ${values.join(" ")}`;
  return `${formatCount(permutations)} of ${formatCount(of)} permutations of ${shader}${common}`;
}

function describeAffected(affected) {
  return describePermutations(affected) + (affected.backends ? `, for ${affected.backends.join(", ")}` : "");
}

function placeOf({ file, line, column }, folder) {
  const place = [file.startsWith(folder) ? file.slice(folder.length) : file, line, column].filter(Boolean).join(":");
  return place ? [element("code", "place", place), " "] : [];
}

// A message or a note, and under it its line of source. An empty mark is drawn as a caret.
function messageElements(label, entry, folder) {
  const { line, message, excerpt } = entry;
  const heading = element("p", "", label, " ", ...placeOf(entry, folder), element("span", "message", message));
  if (!excerpt) return [heading];
  const mark = "marked" in excerpt ? [element("mark", "", excerpt.marked)] : [];
  const source = element("span", "source", excerpt.before, ...mark, excerpt.after);
  return [heading, element("pre", "", element("span", "quiet", line), source)];
}

function problemCard(problem, folder) {
  const { severity, included_from = [], notes = [], affects = [], outdated } = problem;
  const label = element("b", severity === "error" ? "alarm" : "caution", severity);
  const card = element("article", `card problem ${severity}`, ...messageElements(label, problem, folder));
  if (outdated) {
    card.classList.add("outdated");
    label.after(" ", element("span", "tag", "outdated"));
  }
  const includes = included_from.slice(0, MAX_INCLUDES).map((site) => placeOf(site, folder));
  if (included_from.length > includes.length) {
    includes.push([counted(included_from.length - includes.length, "more file")]);
  }
  card.append(...includes.map((place) => element("p", "include quiet", "included from ", ...place)));
  for (const note of notes) {
    card.append(element("div", "remark", ...messageElements(element("b", "quiet", "note"), note, folder)));
  }
  const hit = affects.slice(0, MAX_AFFECTED).map(describeAffected);
  if (affects.length > hit.length) hit.push(counted(affects.length - hit.length, "more shader"));
  if (hit.length > 0) card.append(element("ul", "", ...hit.map((text) => element("li", "", `in ${text}`))));
  return card;
}

function problemCards(problems, limit, noun, folder) {
  const cards = problems.slice(0, limit).map((problem) => problemCard(problem, folder));
  if (problems.length > limit) {
    cards.push(element("p", "quiet", `${counted(problems.length - limit, `more ${noun}`)}: baker check lists all.`));
  }
  return cards;
}

let shownProblems = "";

function showProblems({ manifest, diagnostics }) {
  // Making the same cards again would drop the text that the user has selected.
  const text = JSON.stringify([manifest, diagnostics]);
  if (text === shownProblems) return;
  shownProblems = text;

  const all = [...manifest.diagnostics, ...diagnostics];
  const folder = manifest.path.slice(0, manifest.path.lastIndexOf("/") + 1);
  const errors = all.filter(({ severity }) => severity === "error");
  const warnings = all.filter(({ severity }) => severity !== "error");
  const cards = problemCards(errors, MAX_ERRORS, "error", folder);
  if (!manifest.valid) {
    cards.unshift(element("p", "notice", "The manifest has an error. The last good one stays in force."));
  }
  const warningCards = problemCards(warnings, MAX_WARNINGS, "warning", folder);
  const folds = warnings.length > MAX_UNFOLDED_WARNINGS;
  byId("unfolded").replaceChildren(...cards, ...(folds ? [] : warningCards));
  // The <details> element stays, so that it remains open and keeps the focus.
  const [summary, folded] = byId("folded").children;
  byId("folded").hidden = !folds;
  summary.textContent = counted(warnings.length, "warning");
  folded.replaceChildren(...(folds ? warningCards : []));
  byId("problems").hidden = all.length === 0;
}
