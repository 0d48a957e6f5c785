// Choices that follow from a seed. Each user takes a stream of its own, so that one's draws do not shift another's.

import { createHash } from "node:crypto";

export class Random {
  #name;
  #draws = 0;

  constructor(...name) {
    this.#name = name.join("/");
  }

  /** A whole number from 0 up to, and without, `bound`. */
  below(bound) {
    this.#draws += 1;
    return createHash("sha256").update(`${this.#name}/${this.#draws}`).digest().readUInt32BE() % bound;
  }

  oneIn(times) {
    return this.below(times) === 0;
  }

  pick(items) {
    return items[this.below(items.length)];
  }

  shuffled(items) {
    const left = [...items];
    return items.map(() => left.splice(this.below(left.length), 1)[0]);
  }
}
