// A shader's permutations as cells in order of index. A canvas takes a hundred thousand of them; elements would not.

const STATES = ["waiting", "baked", "warned", "failed"];
const LARGEST_CELL = 16;
const PREFERRED_HEIGHT = 360;

// Returns what draws a cell, in device pixels. Cells that have room show their state by a mark as well.
function cellPainter(canvas, size) {
  const style = getComputedStyle(document.documentElement);
  const colours = Object.fromEntries(STATES.map((state) => [state, style.getPropertyValue(`--${state}`)]));
  const context = canvas.getContext("2d");
  const [near, far] = [0.28 * size, 0.72 * size];
  context.lineWidth = size / 8;
  let current;
  return (state, x, y) => {
    if (state !== current) {
      current = state;
      context.fillStyle = colours[state];
      context.strokeStyle = state === "failed" ? "#fff" : "#000";
    }
    context.fillRect(x, y, size, size);
    if (size < 8 || (state !== "failed" && state !== "warned")) return;
    context.beginPath();
    context.moveTo(x + near, y + far);
    context.lineTo(x + far, y + near);
    if (state === "failed") {
      context.moveTo(x + near, y + near);
      context.lineTo(x + far, y + far);
    }
    context.stroke();
  };
}

function showLegend() {
  const items = STATES.map((state) => {
    const canvas = element("canvas");
    canvas.width = canvas.height = Math.round(13 * devicePixelRatio);
    cellPainter(canvas, canvas.width)(state, 0, 0);
    return element("li", "", canvas, state);
  });
  byId("legend").replaceChildren(...items);
}

// A row holds whole cycles of the first axes, so that an error which follows one of them shows as stripes.
function alignedColumns(axes, room) {
  let cycle = 1;
  for (const { values } of axes) {
    if (cycle * values.length > room / 6) break;
    cycle *= values.length;
  }
  return room - (room % cycle);
}

function showTooltip(axes, { index, state, bytes, seconds }, { clientX, clientY }) {
  const values = positionsOf(axes, index).flatMap((position, axis) => [
    element("dt", "", axes[axis].name),
    element("dd", "", axes[axis].values[position]),
  ]);
  const figures = [bytes && formatBytes(bytes), seconds && formatSeconds(seconds)].filter(Boolean).join(" · ");
  const outdated = figures && (state === "failed" || state === "waiting");
  const tooltip = byId("tooltip");
  tooltip.replaceChildren(
    element("b", "", `#${index} ${state}`),
    element("p", "", outdated ? `last good: ${figures}` : figures),
    element("dl", "", ...values),
  );
  tooltip.hidden = false;
  const beside = (pointer, size, room) => Math.max(0, pointer + (pointer + 14 + size < room ? 14 : -14 - size));
  tooltip.style.left = `${beside(clientX, tooltip.offsetWidth, innerWidth)}px`;
  tooltip.style.top = `${beside(clientY, tooltip.offsetHeight, innerHeight)}px`;
}

function hideTooltip() {
  byId("tooltip").hidden = true;
}

class Grid {
  canvas = element("canvas");
  #axes;
  #permutations = [];
  #pitch = 1;
  #columns = 1;

  constructor(axes) {
    this.#axes = axes;
    this.canvas.height = 0;
    this.canvas.setAttribute("role", "img");
    this.canvas.addEventListener("pointermove", (event) => this.#hover(event));
    this.canvas.addEventListener("pointerleave", hideTooltip);
  }

  draw(permutations) {
    const width = Math.round(this.canvas.clientWidth * devicePixelRatio);
    if (width === 0) return;
    const fitting = Math.sqrt((width * PREFERRED_HEIGHT * devicePixelRatio) / permutations.length);
    const pitch = Math.max(1, Math.round(Math.min(fitting, LARGEST_CELL * devicePixelRatio)));
    const columns = alignedColumns(this.#axes, Math.max(1, Math.floor(width / pitch)));
    [this.#permutations, this.#pitch, this.#columns] = [permutations, pitch, columns];

    this.canvas.width = width;
    this.canvas.height = Math.ceil(permutations.length / columns) * pitch;
    const paint = cellPainter(this.canvas, pitch < 4 ? pitch : pitch - Math.ceil(pitch / 8));
    permutations.forEach(({ state }, at) => paint(state, (at % columns) * pitch, Math.floor(at / columns) * pitch));
  }

  #hover(event) {
    const scale = this.canvas.width / this.canvas.clientWidth / this.#pitch;
    const [column, row] = [Math.floor(event.offsetX * scale), Math.floor(event.offsetY * scale)];
    const permutation = column < this.#columns && this.#permutations[row * this.#columns + column];
    if (permutation) showTooltip(this.#axes, permutation, event);
    else hideTooltip();
  }
}
