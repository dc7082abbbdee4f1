// What a shader's axes cost, and the mean size and CPU time for each of their values.

// The permutations' good results, with one for each unique compile. The daemon gives 0 for a time that it lacks.
function uniqueCompiles(permutations) {
  return [...new Map(permutations.filter((each) => "compile" in each).map((each) => [each.compile, each])).values()];
}

const sumOf = (items, field) => items.reduce((sum, each) => sum + each[field], 0);

function meanOf(items, field) {
  const known = items.filter((each) => each[field] > 0);
  return known.length === 0 ? 0 : sumOf(known, field) / known.length;
}

// An axis costs the compiles that would not be needed if it always had its default. The costliest comes first. Where
// times are unknown, as for results from a remote cache, the number of compiles decides.
function rankAxes(axes, permutations) {
  const byValue = axes.map(({ values }) => values.map(() => []));
  for (const each of permutations) {
    positionsOf(axes, each.index).forEach((position, axis) => byValue[axis][position].push(each));
  }
  const all = uniqueCompiles(permutations);
  const costs = axes.map(({ name, values, default: defaultValue }, axis) => {
    const compiles = byValue[axis].map(uniqueCompiles);
    const needed = new Set(compiles[values.indexOf(defaultValue)].map(({ compile }) => compile));
    const added = all.filter(({ compile }) => !needed.has(compile));
    const means = values.map((value, at) => ({
      value,
      bytes: meanOf(compiles[at], "bytes"),
      seconds: meanOf(compiles[at], "seconds"),
    }));
    return { name, means, addedCompiles: added.length, addedSeconds: sumOf(added, "seconds") };
  });
  return costs.sort((a, b) => b.addedSeconds - a.addedSeconds || b.addedCompiles - a.addedCompiles);
}

// Returns a function that makes the cells of one column, whose bars share a scale.
function costColumn(costs, field, format) {
  const largest = costs.flatMap(({ means }) => means).reduce((most, mean) => Math.max(most, mean[field]), 0);
  return ({ [field]: mean }) => {
    const bar = element("i");
    bar.style.width = `${mean && (100 * mean) / largest}%`;
    return element("td", "", element("div", "measure", bar, mean ? format(mean) : "–"));
  };
}

function describeCost({ addedCompiles, addedSeconds }) {
  if (addedCompiles === 0) return "adds no compile";
  return `adds ${counted(addedCompiles, "compile")}` + (addedSeconds ? `, ${formatSeconds(addedSeconds)}` : "");
}

function costTable(axes, permutations) {
  const costs = rankAxes(axes, permutations);
  const columns = [costColumn(costs, "bytes", formatBytes), costColumn(costs, "seconds", formatSeconds)];
  const heading = (scope, ...children) => withAttributes(element("th", "", ...children), { scope });
  const headings = ["Axes, costliest first", "Mean size", "Mean CPU time"].map((text) => heading("col", text));
  const row = (mean) =>
    element("tr", "", heading("row", element("code", "", mean.value)), ...columns.map((cell) => cell(mean)));
  const table = element("table", "", element("thead", "", element("tr", "", ...headings)));
  for (const cost of costs) {
    const added = element("span", "cost quiet", describeCost(cost));
    const title = heading("rowgroup", element("code", "axis", cost.name), " ", added);
    title.colSpan = headings.length;
    table.append(element("tbody", "", element("tr", "", title), ...cost.means.map(row)));
  }
  return table;
}

function showAxes({ name, source, axes }, permutations) {
  const compiles = uniqueCompiles(permutations);
  const seconds = sumOf(compiles, "seconds");
  const untimed = compiles.some((each) => each.seconds === 0);
  const totals = [
    source,
    `${formatBytes(sumOf(permutations, "bytes"))} in all`,
    counted(compiles.length, "unique compile"),
    seconds && `${untimed ? "over " : ""}${formatSeconds(seconds)} CPU`,
  ];
  const parts = [element("h2", "", name), element("p", "totals quiet", totals.filter(Boolean).join(" · "))];
  const outdated = permutations.filter(hasOutdatedFigures).length;
  if (outdated > 0) {
    parts.push(element("p", "caution", `The figures of ${counted(outdated, "permutation")} are outdated.`));
  }
  if (axes.length > 0 && compiles.length > 0) parts.push(costTable(axes, permutations));
  byId("axes").replaceChildren(...parts);
}
