// Derives a permutation's displayed state and its axis values from the daemon's description of it.

// The daemon's states, and "outdated" for a permutation that waits and has an earlier result.
const STATES = ["waiting", "outdated", "baked", "warned", "failed"];

const shownState = ({ state, last_state }) => (last_state ? "outdated" : state);

// Its size and time are those of its last good result, which came from other sources than the present ones.
const hasOutdatedFigures = ({ state, bytes }) => bytes > 0 && (state === "waiting" || state === "failed");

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

// The [name, value] of each axis.
function valuesOf(axes, index) {
  return positionsOf(axes, index).map((position, axis) => [axes[axis].name, axes[axis].values[position]]);
}

// The index, as a string, for a map from names to values. An axis that lacks a valid value takes its default.
function indexOf(axes, chosen) {
  const position = ({ name, values, default: defaultValue }) =>
    values.indexOf(values.includes(chosen.get(name)) ? chosen.get(name) : defaultValue);
  return String(axes.reduceRight((rest, axis) => rest * BigInt(axis.values.length) + BigInt(position(axis)), 0n));
}
