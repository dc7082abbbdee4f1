// What a shader's axes cost: the mean size and compile time for each of their values.

// Which value of each axis a permutation has. Its index is mixed radix, the first axis fastest, and is a string where a
// number cannot hold it.
function positionsOf(axes, index) {
  const convert = typeof index === "string" ? BigInt : Number;
  let rest = convert(index);
  return axes.map(({ values }) => {
    const radix = convert(values.length);
    const position = rest % radix;
    rest = (rest - position) / radix;
    return Number(position);
  });
}

// Of what is known: the daemon gives 0 for a size or a time that it lacks.
class Mean {
  sum = 0;
  count = 0;

  add(sample) {
    this.sum += sample;
    if (sample > 0) ++this.count;
  }

  get value() {
    return this.count === 0 ? 0 : this.sum / this.count;
  }
}

function costsByValue(axes, permutations) {
  const costs = axes.map(({ values }) => values.map(() => ({ bytes: new Mean(), seconds: new Mean() })));
  for (const { index, bytes, seconds } of permutations) {
    positionsOf(axes, index).forEach((position, axis) => {
      costs[axis][position].bytes.add(bytes);
      costs[axis][position].seconds.add(seconds);
    });
  }
  return costs;
}

// Returns what makes the cells of one column, whose bars share a scale.
function costColumn(costs, field, format) {
  const largest = costs.flat().reduce((most, cost) => Math.max(most, cost[field].value), 0);
  return (cost) => {
    const mean = cost[field].value;
    const bar = element("i");
    bar.style.width = `${mean && (100 * mean) / largest}%`;
    return element("td", "", element("div", "measure", bar, mean ? format(mean) : "–"));
  };
}

function costTable(axes, permutations) {
  const costs = costsByValue(axes, permutations);
  const columns = [costColumn(costs, "bytes", formatBytes), costColumn(costs, "seconds", formatSeconds)];
  const headings = ["Axis", "Mean size", "Mean time"].map((text) => element("th", "", text));
  const table = element("table", "", element("thead", "", element("tr", "", ...headings)));
  axes.forEach(({ name, values }, axis) => {
    const rows = table.appendChild(element("tbody"));
    values.forEach((value, position) => {
      const label = element("th", "", element("code", "quiet", position === 0 ? name : ""), element("code", "", value));
      rows.append(element("tr", "", label, ...columns.map((cell) => cell(costs[axis][position]))));
    });
  });
  return table;
}

function showAxes({ name, source, axes }, permutations) {
  const total = (field) => permutations.reduce((sum, each) => sum + each[field], 0);
  const summary = `${source} · ${formatBytes(total("bytes"))} and ${formatSeconds(total("seconds"))} in all`;
  byId("axes").replaceChildren(element("h2", "", name), element("p", "quiet", summary));
  if (axes.length > 0) byId("axes").append(costTable(axes, permutations));
}
