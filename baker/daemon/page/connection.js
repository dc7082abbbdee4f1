// Requests to the daemon, and its event stream.

// A quiet stream gets a comment every 15 seconds. Without two of them, the other end is gone.
const MAX_SILENCE_MS = 40_000;

// The daemon has answered, with an error status.
class Refusal extends Error {
  constructor(status, reason) {
    super(typeof reason === "string" ? `${reason} (status ${status})` : `status ${status}`);
    this.status = status;
  }
}

// Closing it ends its stream and all its requests, so no late answer reaches the page.
class Connection {
  #token;
  #aborter = new AbortController();

  constructor(token) {
    // fetch() takes a header as bytes, one to a character.
    this.#token = String.fromCharCode(...new TextEncoder().encode(token));
  }

  close(cause) {
    this.#aborter.abort(cause);
  }

  // The argument of the first call to `close`.
  get closedBy() {
    return this.#aborter.signal.reason;
  }

  async request(path, method = "GET") {
    if (/[\0\r\n]/.test(this.#token)) throw new Refusal(401);
    const headers = { Authorization: `Bearer ${this.#token}` };
    const answer = await fetch(path, { method, headers, cache: "no-store", signal: this.#aborter.signal });
    if (answer.ok) return answer;
    // A proxy's answer need not be JSON.
    throw new Refusal(answer.status, (await answer.json().catch(() => null))?.error);
  }

  async json(path) {
    return (await this.request(path)).json();
  }

  // Calls `onEvent(name, data)` until the stream ends. EventSource would do this, but cannot send the token.
  async listen(onOpen, onEvent) {
    const stream = await warnIfUnanswered("connect", this.request("/v1/events"));
    const reader = stream.body.pipeThrough(new TextDecoderStream()).getReader();
    onOpen();
    for (let unfinished = ""; ; ) {
      const watchdog = setTimeout(() => this.close(), MAX_SILENCE_MS);
      const { done, value } = await reader.read().finally(() => clearTimeout(watchdog));
      if (done) return;
      const events = (unfinished + value).split("\n\n");
      unfinished = events.pop();
      for (const event of events) {
        const [, name, data] = /(?:^|\n)event: (\w+)\ndata: ([^\n]*)/.exec(event) ?? [];
        if (name) onEvent(name, data);
      }
    }
  }
}
