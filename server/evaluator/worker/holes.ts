// Finds the holes, such as the word "undefined", that an unset variable leaves in facts.

import { withoutTexts } from "./agreement.ts";
import type { Graph } from "./graph.ts";
import type { Facts } from "./wire.ts";

const TRACE = /undefined|UNDEFINED|NaN|Invalid Date/g;
const CONTEXT = 6;

/** Makes unknown each fact that is `undefined`, or has such a word that the source does not. */
export function withoutHoles(facts: Facts, graph: Graph): Facts {
  const isAuthored = (text: string, { 0: word, index }: RegExpExecArray) => {
    if (text === word) return false;
    return graph.mentions(text.slice(Math.max(0, index - CONTEXT), index + word.length + CONTEXT));
  };
  const hasHole = (text: string) => text.matchAll(TRACE).some((at) => !isAuthored(text, at));
  return filled(withoutTexts(facts, hasHole), null, null);
}

/** Where no variable is to blame, an `undefined` is the module's own mistake. */
export function atFaceValue(facts: Facts): Facts {
  return filled(facts, undefined, false);
}

function filled(facts: Facts, forFact: null | undefined, forEntry: null | false): Facts {
  const fill = (value: unknown) => {
    if (Array.isArray(value)) return value.map((item) => (item === undefined ? forEntry : item));
    return value === undefined ? forFact : value;
  };
  return Object.fromEntries(Object.entries(facts).map(([key, value]) => [key, fill(value)]));
}
