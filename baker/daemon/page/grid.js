// A shader's permutations as cells in order of index. A canvas takes a hundred thousand of them; elements would not.
//
// To assistive technology it is an ARIA grid of which only the selected cell is in the document. That element is also
// the visible cursor. The focus stays on the grid, which names the cell in aria-activedescendant.

// In CSS pixels, from one cell to the next.
const MAX_PITCH = 16;
const MAX_PITCH_FOR_TOUCH = 24;
const PREFERRED_HEIGHT = 360;
const ROWS_IN_A_PAGE = 10;

const touchScreen = matchMedia("(pointer: coarse)");
let cursorsMade = 0;

// A row holds whole cycles of the first axes, so that an error which follows one of them shows as stripes.
function alignedColumns(axes, room) {
  let cycle = 1;
  for (const { values } of axes) {
    if (cycle * values.length > room / 6) break;
    cycle *= values.length;
  }
  return room - (room % cycle);
}

class Grid {
  #canvas = withAttributes(element("canvas"), { "aria-hidden": true, height: 0 });
  #row = withAttributes(element("div"), { role: "row" });
  element = withAttributes(element("div", "grid", this.#canvas, this.#row), { role: "grid", "aria-readonly": true });
  #axes = [];
  #permutations = [];
  #pitch = 1; // In device pixels.
  #columns = 1;
  #selected = 0; // A position in #permutations, like the next.
  #described = 0;
  #selectedValues = null; // By these the selection is found again after the axes have changed.

  constructor() {
    const on = (type, listener) => this.element.addEventListener(type, listener);
    on("keydown", (event) => this.#pressKey(event));
    on("click", (event) => this.#selectUnder(event));
    on("pointermove", (event) => (event.pointerType === "touch" ? this.#selectUnder(event) : this.#hover(event)));
    // A finger leaves as soon as it is lifted, which is when the tooltip can be read.
    on("pointerleave", ({ pointerType }) => pointerType === "touch" || this.#hideTooltip());
    on("pointercancel", () => this.#hideTooltip());
    on("focus", () => this.element.matches(":focus-visible") && this.#select(this.#selected));
    on("blur", () => this.#hideTooltip());
  }

  show(axes, permutations) {
    const followsSelection = this.#described === this.#selected;
    [this.#axes, this.#permutations] = [axes, permutations];
    const wanted = this.#selectedValues && indexOf(axes, this.#selectedValues);
    const found = wanted ? permutations.findIndex(({ index }) => String(index) === wanted) : -1;
    this.#selected = clamp(found < 0 ? this.#selected : found, 0, permutations.length - 1);
    if (followsSelection) this.#described = this.#selected;
    this.element.tabIndex = permutations.length === 0 ? -1 : 0;
    this.draw();
  }

  draw() {
    const width = Math.round(this.#canvas.clientWidth * devicePixelRatio);
    if (width === 0) return;
    const count = this.#permutations.length;
    const fitting = Math.sqrt((width * PREFERRED_HEIGHT * devicePixelRatio) / count);
    const maxPitch = touchScreen.matches ? MAX_PITCH_FOR_TOUCH : MAX_PITCH;
    const pitch = (this.#pitch = Math.max(1, Math.round(Math.min(fitting, maxPitch * devicePixelRatio))));
    const columns = (this.#columns = alignedColumns(this.#axes, Math.max(1, Math.floor(width / pitch))));
    const rows = Math.ceil(count / columns);

    this.#canvas.width = width;
    this.#canvas.height = rows * pitch;
    const paint = cellPainter(this.#canvas, pitch < 4 ? pitch : pitch - Math.ceil(pitch / 8));
    this.#permutations.forEach((each, at) => {
      paint(shownState(each), (at % columns) * pitch, Math.floor(at / columns) * pitch);
    });
    withAttributes(this.element, { "aria-rowcount": rows, "aria-colcount": Math.min(columns, count) });
    this.#placeCursor();
    if (tooltip.owner === this) this.#describe(this.#described);
  }

  // In CSS pixels, from the canvas's corner.
  #cellBox(at) {
    const size = this.#pitch / devicePixelRatio;
    return { x: (at % this.#columns) * size, y: Math.floor(at / this.#columns) * size, size };
  }

  // The position of the permutation under the pointer, or -1.
  #cellUnder({ clientX, clientY }) {
    const [corner, size] = [this.#canvas.getBoundingClientRect(), this.#pitch / devicePixelRatio];
    const [column, row] = [Math.floor((clientX - corner.x) / size), Math.floor((clientY - corner.y) / size)];
    const at = row * this.#columns + column;
    return column >= 0 && column < this.#columns && at in this.#permutations ? at : -1;
  }

  #placeCursor() {
    const permutation = this.#permutations[this.#selected];
    if (!permutation) {
      this.element.removeAttribute("aria-activedescendant");
      return this.#row.replaceChildren();
    }
    const { heading, lines, values } = describePermutation(this.#axes, permutation);
    const label = [heading, ...values.map((pair) => pair.join(" = ")), ...lines].join(", ");
    // A screen reader announces the cell when the active descendant's id changes.
    if (this.#row.firstChild?.getAttribute("aria-label") !== label) {
      const attributes = { id: `cell-${++cursorsMade}`, role: "gridcell", "aria-selected": true, "aria-label": label };
      this.#row.replaceChildren(withAttributes(element("div", "cursor"), attributes));
      this.element.setAttribute("aria-activedescendant", attributes.id);
    }
    const [cursor, { x, y, size }] = [this.#row.firstChild, this.#cellBox(this.#selected)];
    this.#row.setAttribute("aria-rowindex", Math.floor(this.#selected / this.#columns) + 1);
    cursor.setAttribute("aria-colindex", (this.#selected % this.#columns) + 1);
    Object.assign(cursor.style, { left: `${x}px`, top: `${y}px`, width: `${size}px`, height: `${size}px` });
  }

  #describe(at) {
    if (!(at in this.#permutations)) return this.#hideTooltip();
    this.#described = at;
    tooltip.show(this, describePermutation(this.#axes, this.#permutations[at]), () => {
      const [corner, { x, y, size }] = [this.#canvas.getBoundingClientRect(), this.#cellBox(at)];
      return new DOMRect(corner.x + x, corner.y + y, size, size);
    });
  }

  #hideTooltip() {
    if (tooltip.owner === this) tooltip.hide();
  }

  #select(at) {
    if (!(at in this.#permutations)) return;
    this.#selected = at;
    this.#selectedValues = new Map(valuesOf(this.#axes, this.#permutations[at].index));
    this.#placeCursor();
    this.#describe(at);
  }

  #hover(event) {
    this.#describe(this.#cellUnder(event));
  }

  #selectUnder(event) {
    this.element.focus({ preventScroll: true });
    this.#select(this.#cellUnder(event));
  }

  // The keys are those of the WAI-ARIA grid pattern. Left and right go on to the adjacent row.
  #pressKey(event) {
    const [at, columns, last] = [this.#selected, this.#columns, this.#permutations.length - 1];
    const column = at % columns;
    const rowsDown = (rows) => at + columns * clamp(rows, -Math.floor(at / columns), Math.floor((last - at) / columns));
    const target = {
      ArrowLeft: at - 1,
      ArrowRight: at + 1,
      ArrowUp: rowsDown(-1),
      ArrowDown: Math.floor(at / columns) < Math.floor(last / columns) ? at + columns : at,
      PageUp: rowsDown(-ROWS_IN_A_PAGE),
      PageDown: rowsDown(ROWS_IN_A_PAGE),
      Home: event.ctrlKey ? 0 : at - column,
      End: event.ctrlKey ? last : at - column + columns - 1,
    }[event.key];
    if (target === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    this.#select(clamp(target, 0, last));
    this.#row.firstChild?.scrollIntoView({ block: "nearest" });
  }
}
