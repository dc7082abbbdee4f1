// The tooltip that describes one permutation. It stays beside its cell, and inside the window.

const TOOLTIP_GAP = 8;
// With more axes, the values are set in two columns.
const MAX_AXES_IN_ONE_COLUMN = 16;

// The parts of the description: its heading, its lines of figures, and the [name, value] of each axis.
function describePermutation(axes, permutation) {
  const { index, last_state, bytes, seconds } = permutation;
  const figures = [bytes && formatBytes(bytes), seconds && `${formatSeconds(seconds)} CPU`].filter(Boolean);
  const lines = [
    last_state && `${last_state} before the last change`,
    (hasOutdatedFigures(permutation) ? "last good: " : "") + figures.join(" · "),
  ].filter(Boolean);
  return { heading: `#${index} ${shownState(permutation)}`, lines, values: valuesOf(axes, index) };
}

class Tooltip {
  owner = null; // The grid that it is shown for.
  #locateCell;

  constructor() {
    addEventListener("scroll", () => this.#place());
    addEventListener("keydown", ({ key }) => key === "Escape" && this.hide());
    addEventListener("pointerdown", ({ target }) => target.closest(".grid") || this.hide());
  }

  // `locateCell` returns the cell's rectangle in the window.
  show(owner, { heading, lines, values }, locateCell) {
    [this.owner, this.#locateCell] = [owner, locateCell];
    const pairs = values.flatMap(([name, value]) => [element("dt", "", name), element("dd", "", value)]);
    byId("tooltip").replaceChildren(
      element("b", "", heading),
      ...lines.map((line) => element("p", "", line)),
      element("dl", values.length > MAX_AXES_IN_ONE_COLUMN ? "long" : "", ...pairs),
    );
    this.#place();
  }

  hide() {
    this.owner = null;
    byId("tooltip").hidden = true;
  }

  #place() {
    if (!this.owner) return;
    const [box, cell] = [byId("tooltip"), this.#locateCell()];
    const { clientWidth, clientHeight } = document.documentElement;
    box.hidden = cell.bottom < 0 || cell.top > clientHeight;
    const { offsetWidth: width, offsetHeight: height } = box;
    const fitsBelow = cell.bottom + height + 2 * TOOLTIP_GAP <= clientHeight;
    const top = fitsBelow ? cell.bottom + TOOLTIP_GAP : cell.top - TOOLTIP_GAP - height;
    box.style.left = `${clamp(cell.left, TOOLTIP_GAP, clientWidth - width - TOOLTIP_GAP)}px`;
    box.style.top = `${clamp(top, TOOLTIP_GAP, clientHeight - height - TOOLTIP_GAP)}px`;
  }
}

const tooltip = new Tooltip();
