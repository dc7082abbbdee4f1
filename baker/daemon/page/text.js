// Elements, and numbers as people read them.

const byId = (id) => document.getElementById(id);

// The only way that the page makes markup. A child that is a string becomes a text node, so nothing that comes from a
// shader or a manifest is ever parsed.
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

function withAttributes(made, attributes) {
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

// `low` wins if it is above `high`.
const clamp = (value, low, high) => Math.max(low, Math.min(value, high));

const formatCount = (count) => count.toLocaleString("en");
const counted = (count, one, many = `${one}s`) => `${formatCount(count)} ${count === 1 ? one : many}`;

function formatBytes(bytes) {
  if (bytes < 1e3) return `${Math.round(bytes)} B`;
  return bytes < 1e6 ? `${(bytes / 1e3).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

function formatSeconds(seconds) {
  return seconds < 1 ? `${(seconds * 1e3).toFixed(seconds < 0.1 ? 1 : 0)} ms` : `${seconds.toFixed(1)} s`;
}
