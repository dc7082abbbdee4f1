// The list of shaders. Only those in view are fetched and drawn, so its length costs nothing.

// A shader whose axes span more than this takes a whole row.
const NARROW_SPACE = 32;

class ShaderCard {
  permutations = [];
  inView = false;
  outdated = true;
  #counts = element("span", "counts quiet");
  #grid;

  constructor(shader) {
    this.shader = shader;
    this.space = shader.axes.reduce((product, axis) => product * axis.values.length, 1);
    this.#grid = new Grid(shader.axes);
    const title = element("div", "title", element("button", "", shader.name), this.#counts);
    this.element = element("article", "card shader", title, this.#grid.canvas);
    this.element.classList.toggle("wide", this.space > NARROW_SPACE);
  }

  async load(connection) {
    this.outdated = false;
    const path = this.shader.name.split("/").map(encodeURIComponent).join("/");
    const routes = this.shader.backend ? `/v1/backends/${this.shader.backend}` : "/v1";
    const text = await (await connection.request(`${routes}/permutations/${path}`)).text();
    // An index has 64 bits, and a number only 53.
    this.permutations = JSON.parse(text.replace(/("index": ?)(\d{16,})/g, '$1"$2"')).permutations;

    const counts = Object.fromEntries(STATES.map((state) => [state, 0]));
    for (const { state } of this.permutations) ++counts[state];
    const phrase = (state) => `${formatCount(counts[state])} ${state}`;
    const present = STATES.filter((state) => counts[state] > 0);
    const tones = { warned: "caution", failed: "alarm" };
    const parts = present.flatMap((state) => [" · ", element("span", tones[state], phrase(state))]).slice(1);
    this.#counts.replaceChildren(...(parts.length > 0 ? parts : ["none baked yet"]));
    this.#grid.canvas.setAttribute("aria-label", this.#counts.textContent);
    this.draw();
  }

  draw() {
    this.#grid.draw(this.permutations);
  }
}

class ShaderList {
  #cards = new Map(); // By element.
  #all = []; // Of every backend.
  #chosen;
  #onNeed;
  #viewport = new IntersectionObserver((entries) => this.#scrolled(entries), { rootMargin: "200px" });

  // `onNeed` is called when there is something to `load`.
  constructor(onNeed) {
    this.#onNeed = onNeed;
    byId("filter").addEventListener("input", () => this.#filter());
    byId("backend").addEventListener("change", () => this.#show());
    byId("shaders").addEventListener("click", ({ target }) => {
      const card = this.#cards.get(target.closest(".shader"));
      if (card) this.#choose(card);
    });
  }

  replace({ shaders, backends = [] }) {
    const chooser = byId("backend");
    const option = ({ name, format }) => new Option(`${name} (${format})`, name, false, name === chooser.value);
    chooser.replaceChildren(...backends.map(option));
    chooser.hidden = backends.length === 0;
    this.#all = shaders;
    this.#show();
  }

  // A shader that has not changed keeps its card, so the page stays where it was scrolled to.
  #show() {
    const backend = byId("backend").value;
    const shaders = this.#all
      .filter(({ backends }) => !backends || backends.includes(backend))
      .map((shader) => ({ ...shader, backend }));
    const known = new Map([...this.#cards.values()].map((card) => [JSON.stringify(card.shader), card]));
    const cards = shaders.map((shader) => known.get(JSON.stringify(shader)) ?? new ShaderCard(shader));
    this.#cards = new Map(cards.map((card) => [card.element, card]));
    this.#viewport.disconnect();
    byId("shaders").replaceChildren();
    for (const card of cards) this.#viewport.observe(byId("shaders").appendChild(card.element));
    this.#filter();
    hideTooltip();

    byId("axes").replaceChildren();
    if (cards.length === 0) return;
    const same = cards.find((card) => card.shader.name === this.#chosen?.shader.name);
    this.#choose(same ?? cards.reduce((largest, card) => (card.space > largest.space ? card : largest)));
  }

  markOutdated() {
    for (const card of this.#cards.values()) card.outdated = true;
  }

  async load(connection) {
    const wanted = [...this.#cards.values()].filter((card) => this.#needs(card));
    const load = async (card) => {
      try {
        await card.load(connection);
        if (card === this.#chosen) showAxes(card.shader, card.permutations);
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
    return card.outdated && (card.inView || card === this.#chosen);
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

  #choose(card) {
    this.#chosen?.element.classList.remove("chosen");
    this.#chosen = card;
    card.element.classList.add("chosen");
    showAxes(card.shader, card.permutations);
    if (card.outdated) this.#onNeed();
  }

  #filter() {
    const wanted = byId("filter").value.trim().toLowerCase();
    for (const card of this.#cards.values()) card.element.hidden = !card.shader.name.toLowerCase().includes(wanted);
  }
}
