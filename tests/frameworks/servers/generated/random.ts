// A seeded source of choices, so that a seed names the same app on every machine.

export class Random {
  #state: number;

  constructor(seed: number) {
    this.#state = Math.imul(seed, 0x9e3779b1);
  }

  /** Gives a number from 0 up to 1, by Mulberry32. */
  #next(): number {
    this.#state = (this.#state + 0x6d2b79f5) | 0;
    let bits = Math.imul(this.#state ^ (this.#state >>> 15), this.#state | 1);
    bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
    return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
  }

  chance(share: number): boolean {
    return this.#next() < share;
  }

  pick<Item>(...items: Item[]): Item {
    return items[Math.floor(this.#next() * items.length)];
  }

  /** Calls one of `ways`, so that the others leave nothing behind. */
  oneOf<Item>(...ways: (() => Item)[]): Item {
    return this.pick(...ways)();
  }

  some<Item>(least: number, most: number, make: () => Item): Item[] {
    const length = least + Math.floor(this.#next() * (most - least + 1));
    return Array.from({ length }, make);
  }
}
