// A browser optimizes code only after it has run for a while. So while the worker is idle, a new
// tokenizer runs on made-up words, and the visitor's first long text finds the code ready.

/** The pauses let a compilation end, so that a later step finds what it has left out. */
const QUIET_MS = 80;
/** The last length is enough to be cut into blocks. */
const LENGTHS = [1_000, 2_000, 16_000, 16_000];
/** A slower step is the last, since a keystroke might have to wait for the next. */
const SLOW_MS = 40;
const ASCII = "eeettaaooiinnsshrdlcumwfgypb      ETA12.,'(_\n";
const ALPHABETS = [ASCII, `${ASCII}éоаиन्ा的。`];

export class Rehearsal {
  #encode;
  #name = "";
  #step = LENGTHS.length;
  #timer = 0;

  /** @param {(name: string, text: string) => boolean} encode tells whether it gave tokens */
  constructor(encode) {
    this.#encode = encode;
  }

  /** @param {string} name of the tokenizer to run at the next `resume` */
  prepare(name) {
    this.#name = name;
    this.#step = 0;
  }

  pause() {
    clearTimeout(this.#timer);
  }

  resume() {
    if (this.#step < LENGTHS.length) this.#timer = setTimeout(() => this.#runStep(), QUIET_MS);
  }

  #runStep() {
    const alphabet = ALPHABETS[this.#step % ALPHABETS.length];
    const chances = crypto.getRandomValues(new Uint8Array(LENGTHS[this.#step]));
    const text = Array.from(chances, (chance) => alphabet[chance % alphabet.length]).join("");
    const began = performance.now();
    const goesOn = this.#encode(this.#name, text) && performance.now() - began < SLOW_MS;
    this.#step = goesOn ? this.#step + 1 : LENGTHS.length;
    this.resume();
  }
}
