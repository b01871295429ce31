// Adds up a framework's trials, and tells their faults by kind.

import type { Trial } from "./batch.ts";
import type { App } from "./draft.ts";
import { type Fault, judge } from "./judge.ts";
import { claims, isPartial } from "./stated.ts";

class Tally {
  apps = 0;
  partial = 0;
  handlers = 0;
  /** The handlers that are doubted, conditional or at an unknown URL, or have a `maybe`. */
  unsure = 0;
  requests = 0;
  /** The apps with any doubt. */
  readonly seeds: number[] = [];

  add({ app, stated, observed }: Trial): void {
    const all = claims(stated);
    const unsure = all.filter((it) => !it.isSure || it.maybe.length > 0).length;
    this.apps += 1;
    this.partial += Number(isPartial(stated));
    this.handlers += all.length;
    this.unsure += unsure;
    this.requests += observed.exchanges.length;
    if (unsure > 0 || isPartial(stated)) this.seeds.push(app.seed);
  }

  toString(): string {
    return `${this.apps} apps, ${this.partial} partial; ${this.handlers} handlers, ${this.unsure} in doubt; ${this.requests} requests`;
  }
}

interface Case {
  app: App;
  texts: string[];
}

export class Report {
  readonly ordinary = new Tally();
  readonly exotic = new Tally();
  /** The apps with a false statement. */
  readonly failed: number[] = [];
  readonly #kinds = new Map<Fault["kind"], Case[]>();

  add(trial: Trial): void {
    const { app } = trial;
    (app.exotic.length > 0 ? this.exotic : this.ordinary).add(trial);
    const faults = judge(trial);
    if (faults.length > 0) this.failed.push(app.seed);
    for (const [kind, found] of Map.groupBy(faults, (it) => it.kind)) {
      const texts = found.map((it) => it.text);
      this.#kinds.set(kind, [...(this.#kinds.get(kind) ?? []), { app, texts }]);
    }
  }

  totals(): string {
    const doubts = this.ordinary.seeds.slice(0, 20).join(" ");
    return [
      `  ordinary: ${this.ordinary}${doubts && `; seeds with doubts: ${doubts}`}`,
      `  exotic:   ${this.exotic}`,
      `  apps with a false statement: ${this.failed.length}`,
    ].join("\n");
  }

  /** Has a line for each kind and set of features, and then the smallest app of each kind. */
  faults(): string {
    const lines: string[] = [];
    for (const [kind, found] of this.#kinds) {
      const cases = found.toSorted((a, b) => size(a.app) - size(b.app));
      lines.push(`== ${kind}: ${cases.length} apps`);
      for (const [features, group] of Map.groupBy(cases, (it) => featuresOf(it.app))) {
        const seeds = group.slice(0, 8).map((it) => it.app.seed);
        lines.push(
          `-- ${features} (${group.length}), seed ${seeds.join(" ")}: ${group[0].texts[0]}`,
        );
      }
      const [{ app, texts }] = cases;
      lines.push("", `The smallest is seed ${app.seed}.`, ...texts.slice(0, 5), "", fixture(app));
    }
    return lines.join("\n");
  }
}

function featuresOf(app: App): string {
  return app.exotic.join(" + ") || "ordinary";
}

function size(app: App): number {
  return fixture(app).length;
}

export function fixture(app: App): string {
  return Object.entries(app.files)
    .map(([path, text]) => `//- ${path}\n${text}`)
    .join("");
}
