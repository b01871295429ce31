// Finds what we state of an app that its framework contradicts.

import type { Trial } from "./batch.ts";
import type { Exchange } from "./observe.ts";
import { type Claim, claims, isPartial, type Stated } from "./stated.ts";
import { concrete, fit, UNKNOWN, wordOf } from "./urls.ts";

export interface Fault {
  kind:
    | "the generated app is broken"
    | "a stated route does not answer"
    | "a stated wrapper did not run"
    | "stated app-wide middleware did not run"
    | "a guard ran and is not stated"
    | "a served route is missing";
  text: string;
}

/** Middleware from packages, which cannot say that it ran. The guards that it is given can. */
const SILENT = ["express.json", "cors", "except", "some", "every"];

export function judge({ stated, observed }: Trial): Fault[] {
  const answered = observed.exchanges.filter((it) => it.word !== null);
  if (answered.length === 0) {
    return [{ kind: "the generated app is broken", text: observed.error ?? "Nothing answers." }];
  }
  const all = claims(stated);
  return [
    ...all.filter((it) => it.isSure).flatMap((it) => unanswered(it, answered)),
    ...answered.flatMap((it) => [...ofMiddleware(stated, it), ...ofHandler(stated, all, it)]),
  ];
}

/** A plugin or decorator that only adds a guard is named after it, and either name is true. */
function guardIn(name: string | null): string {
  return (name?.match(/guard\d+|basicAuth/i)?.[0] ?? name ?? "inline").toLowerCase();
}

function hasRun(name: string, { ran }: Exchange): boolean {
  return SILENT.includes(name) || ran.some((it) => guardIn(it) === guardIn(name));
}

function takes(claim: Claim, { method }: Exchange): boolean {
  return claim.method === "ALL" || claim.method === method;
}

function told({ method, url, ran }: Exchange): string {
  return `${method} ${url} was answered after [${ran.join(", ")}]`;
}

/** Each form must answer for some value, since we leave out the patterns of parameters. */
function unanswered(claim: Claim, answered: Exchange[]): Fault[] {
  const own = answered.filter((it) => it.word === wordOf(claim.url));
  const methods = claim.method === "ALL" ? ["GET", "DELETE"] : [claim.method];
  return concrete(claim.url).flatMap((urls) =>
    methods
      .filter((method) => !own.some((it) => it.method === method && urls.includes(it.url)))
      .map((method) => ({
        kind: "a stated route does not answer",
        text: `We state ${claim.method} ${claim.url}, but it does not answer ${method} ${urls[0]}.`,
      })),
  );
}

function appWide(stated: Stated): Stated["middleware"] {
  return stated.middleware.filter((it) => !it.matcher?.length);
}

function ofMiddleware(stated: Stated, exchange: Exchange): Fault[] {
  return appWide(stated)
    .filter(
      ({ name, conditional, late }) => name && !conditional && !late && !hasRun(name, exchange),
    )
    .map(({ name }) => ({
      kind: "stated app-wide middleware did not run",
      text: `We state that ${name} runs on every request, but ${told(exchange)}.`,
    }));
}

/** Gives the claims that fit an answered request best, of those that have its handler's word. */
function owners(all: Claim[], exchange: Exchange): Claim[] {
  const fitting = all.flatMap((claim) => {
    if (!takes(claim, exchange) || wordOf(claim.url) !== exchange.word) return [];
    const closeness = fit(claim.url, exchange.url);
    return closeness === null ? [] : [{ claim, closeness }];
  });
  const best = Math.max(...fitting.map((it) => it.closeness));
  return fitting.filter((it) => it.closeness === best).map((it) => it.claim);
}

function ofHandler(stated: Stated, all: Claim[], exchange: Exchange): Fault[] {
  const found = owners(all, exchange);
  const each = found.map((it) => ofWrappers(stated, it, exchange));
  // Its word may be in the part that is unknown.
  const hidden = all.filter(
    (it) =>
      takes(it, exchange) &&
      it.url.includes(UNKNOWN) &&
      wordOf(it.url.slice(it.url.lastIndexOf(UNKNOWN))) === "" &&
      fit(it.url, exchange.url) !== null,
  );
  if (found.length > 0) {
    // Of several routes that may not be served here, it is enough that one is the handler.
    const isOpen = found.every((it) => !it.isSure) && each.some((it) => it.length === 0);
    return isOpen ? [] : each.flat();
  }
  if (hidden.length > 0) {
    const tried = hidden.map((it) => ofWrappers(stated, it, exchange));
    return tried.some((it) => it.length === 0) || isPartial(stated) ? [] : tried[0];
  }
  if (isPartial(stated)) return [];
  return [
    { kind: "a served route is missing", text: `${told(exchange)}, and nothing is partial.` },
  ];
}

function ofWrappers(stated: Stated, claim: Claim, exchange: Exchange): Fault[] {
  const subject = `${claim.method} ${claim.url}`;
  const faults = claim.wrappers
    .filter((it) => !hasRun(it, exchange))
    .map(
      (it): Fault => ({
        kind: "a stated wrapper did not run",
        text: `We state that ${it} wraps ${subject}, but ${told(exchange)}.`,
      }),
    );
  // A parameter that spells another route's word also meets that route's guards, by accident.
  if (claim.isDoubted || wordOf(exchange.url) !== exchange.word) return faults;
  const names = [...claim.wrappers, ...claim.maybe, ...appWide(stated).map((it) => it.name)];
  for (const guard of exchange.ran) {
    if (names.some((it) => guardIn(it) === guardIn(guard))) continue;
    faults.push({
      kind: "a guard ran and is not stated",
      text: `We state ${subject} without ${guard} and without doubt, but ${told(exchange)}.`,
    });
  }
  return faults;
}
