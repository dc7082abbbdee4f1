// How a permutation's state is drawn, and the legend for it.

// Returns a function that draws a cell, in device pixels. Cells that have room show their state by a mark as well.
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
    if (size < 8 || state === "waiting" || state === "baked") return;
    context.beginPath();
    context.moveTo(x + near, y + (state === "outdated" ? size / 2 : far));
    context.lineTo(x + far, y + (state === "outdated" ? size / 2 : near));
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
