// The list of shaders. Only those in view are fetched and drawn, so its length costs nothing.

// A shader whose axes span more than this takes a whole row.
const NARROW_SPACE = 32;

// The style sheet has one column at this width.
const narrowWindow = matchMedia("(max-width: 900px)");

// A card outlasts changes to its shader's entry in the manifest, so that it keeps the focus and the selected cell.
class ShaderCard {
  inView = false;
  needsLoading = true;
  button = withAttributes(element("button"), { "aria-pressed": false, "aria-controls": "axes" });
  #counts = element("span", "counts quiet");
  #grid = new Grid();
  element = element("article", "card shader", element("div", "title", this.button, this.#counts), this.#grid.element);
  #loaded = null; // The permutations, and the shader whose axes their indices refer to.

  update(shader) {
    this.shader = shader;
    this.needsLoading = true;
    this.space = shader.axes.reduce((product, axis) => product * axis.values.length, 1);
    this.button.textContent = shader.name;
    this.#grid.element.setAttribute("aria-label", `Permutations of ${shader.name}`);
    this.element.classList.toggle("wide", this.space > NARROW_SPACE);
    return this;
  }

  async load(connection) {
    this.needsLoading = false;
    const { shader } = this;
    const path = shader.name.split("/").map(encodeURIComponent).join("/");
    const routes = shader.backend ? `/v1/backends/${shader.backend}` : "/v1";
    const text = await (await connection.request(`${routes}/permutations/${path}`)).text();
    // An index has 64 bits, and a number only 53.
    const { permutations } = JSON.parse(text.replace(/("index": ?)(\d{16,})/g, '$1"$2"'));
    this.#loaded = { shader, permutations };

    const counts = Object.fromEntries(STATES.map((state) => [state, 0]));
    for (const each of permutations) ++counts[shownState(each)];
    const phrase = (state) => `${formatCount(counts[state])} ${state}`;
    const present = STATES.filter((state) => counts[state] > 0);
    const tones = { warned: "caution", failed: "alarm" };
    const parts = present.flatMap((state) => [" · ", element("span", tones[state], phrase(state))]).slice(1);
    this.#counts.replaceChildren(...(parts.length > 0 ? parts : ["none baked yet"]));
    this.#grid.show(shader.axes, permutations);
  }

  get hasLoaded() {
    return this.#loaded !== null;
  }

  draw() {
    this.#grid.draw();
  }

  showAxes() {
    showAxes(this.#loaded?.shader ?? this.shader, this.#loaded?.permutations ?? []);
  }

  setChosen(isChosen) {
    this.element.classList.toggle("chosen", isChosen);
    this.button.setAttribute("aria-pressed", isChosen);
  }
}

class ShaderList {
  #cards = new Map(); // By element.
  #all = []; // Of every backend.
  #chosen;
  #table = byId("axes");
  #scrollsToTable = false; // Once more, when the chosen shader has loaded and its table has its full height.
  #onNeed;
  #viewport = new IntersectionObserver((entries) => this.#scrolled(entries), { rootMargin: "200px" });

  // `onNeed` is called when there is something to `load`.
  constructor(onNeed) {
    this.#onNeed = onNeed;
    byId("filter").addEventListener("input", () => this.#filter());
    byId("backend").addEventListener("change", () => this.#show());
    byId("shaders").addEventListener("click", ({ target }) => this.#clicked(target));
    narrowWindow.addEventListener("change", () => this.#placeTable());
  }

  replace({ shaders, backends = [] }) {
    const chooser = byId("backend");
    const option = ({ name, format }) => new Option(`${name} (${format})`, name, false, name === chooser.value);
    chooser.replaceChildren(...backends.map(option));
    chooser.hidden = backends.length === 0;
    this.#all = shaders;
    this.#show();
  }

  #show() {
    const backend = byId("backend").value;
    const before = [...this.#cards.values()];
    const reusable = before.filter(({ shader }) => shader.backend === backend);
    const known = new Map(reusable.map((card) => [card.shader.name, card]));
    const cards = this.#all
      .filter(({ backends }) => !backends || backends.includes(backend))
      .map((shader) => (known.get(shader.name) ?? new ShaderCard()).update({ ...shader, backend }));
    const focused = document.activeElement;
    const focusedAt = before.findIndex((card) => card.element.contains(focused));
    this.#cards = new Map(cards.map((card) => [card.element, card]));
    this.#arrange(before, cards);
    this.#filter();

    // Moving an element takes the focus from it. If its shader is gone, a neighbour gets the focus.
    if (focusedAt >= 0 && document.activeElement !== focused) {
      const neighbour = cards.slice(0, focusedAt + 1).findLast((card) => !card.element.hidden);
      (focused.isConnected ? focused : (neighbour?.button ?? byId("filter"))).focus({ preventScroll: true });
    }
    const same = cards.find((card) => card.shader.name === this.#chosen?.shader.name);
    this.#choose(same ?? cards.reduce((largest, card) => (card.space > largest.space ? card : largest), cards[0]));
  }

  // Moves only the cards that are out of place.
  #arrange(before, cards) {
    for (const { element } of before) if (!this.#cards.has(element)) element.remove();
    if (!tooltip.owner?.element.isConnected) tooltip.hide();
    this.#viewport.disconnect();
    let next = byId("shaders").firstChild;
    for (const { element } of cards) {
      if (next === this.#table) next = next.nextSibling;
      if (element === next) next = next.nextSibling;
      else byId("shaders").insertBefore(element, next);
      this.#viewport.observe(element);
    }
  }

  markOutdated() {
    for (const card of this.#cards.values()) card.needsLoading = true;
  }

  async load(connection) {
    const wanted = [...this.#cards.values()].filter((card) => this.#needs(card));
    const load = async (card) => {
      try {
        await card.load(connection);
        if (card !== this.#chosen) return;
        card.showAxes();
        if (this.#scrollsToTable) this.#scrollToTable();
      } catch (error) {
        // The shader has just left the manifest, and the event that says so is on its way.
        if (error.status !== 404) throw error;
      }
    };
    await Promise.all(wanted.map(load));
  }

  draw() {
    for (const card of this.#cards.values()) if (card.inView) card.draw();
  }

  #needs(card) {
    return card.needsLoading && (card.inView || card === this.#chosen);
  }

  #scrolled(entries) {
    for (const { target, isIntersecting } of entries) {
      const card = this.#cards.get(target);
      if (!card) continue;
      card.inView = isIntersecting;
      if (this.#needs(card)) this.#onNeed();
      else if (card.inView) card.draw();
    }
  }

  #clicked(target) {
    const card = this.#cards.get(target.closest(".shader"));
    // In a narrow window, choosing a shader moves the table, which would move the cell from under the finger.
    if (!card || (narrowWindow.matches && target.closest(".grid"))) return;
    this.#choose(card);
    if (narrowWindow.matches) this.#scrollToTable();
  }

  // `card` is undefined if there are no shaders.
  #choose(card) {
    this.#chosen?.setChosen(false);
    this.#chosen = card;
    this.#placeTable();
    if (!card) return this.#table.replaceChildren();
    card.setChosen(true);
    card.showAxes();
    if (card.needsLoading) this.#onNeed();
  }

  // The table is beside the list or, in a narrow window, right after the chosen shader.
  #placeTable() {
    const predecessor = narrowWindow.matches && this.#chosen ? this.#chosen.element : byId("list");
    if (predecessor.nextElementSibling !== this.#table) predecessor.after(this.#table);
  }

  #scrollToTable() {
    this.#scrollsToTable = !this.#chosen.hasLoaded;
    this.#table.scrollIntoView({ block: "nearest" });
  }

  #filter() {
    const wanted = byId("filter").value.trim();
    const cards = [...this.#cards.values()];
    for (const card of cards) card.element.hidden = !card.shader.name.toLowerCase().includes(wanted.toLowerCase());
    const emptiness = cards.length === 0 ? "There are no shaders." : `No shader has “${wanted}” in its name.`;
    showNotice("no-shaders", cards.every((card) => card.element.hidden) ? emptiness : "");
  }
}
