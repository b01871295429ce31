// What `inventory --json` says of an app.

import { UNKNOWN } from "./urls.ts";

interface Handler {
  method: string | null;
  wrappers: string[];
  maybe?: string[];
  doubted?: boolean;
}

export interface Stated {
  root: string;
  routes: { url: string; methods: string[] | null; conditional?: boolean; handlers?: Handler[] }[];
  middleware: { name: string | null; matcher?: string[]; conditional?: boolean; late?: boolean }[];
  partial?: { section: string; file: string; reason: string }[];
}

/** One handler of one route. */
export interface Claim {
  /** `ALL` if it takes any. */
  method: string;
  url: string;
  wrappers: string[];
  maybe: string[];
  isDoubted: boolean;
  /** Nothing says that it might not be served at this URL. */
  isSure: boolean;
}

export function claims(stated: Stated): Claim[] {
  return stated.routes.flatMap(({ url, methods, conditional, handlers }) => {
    const bare = (methods ?? [null]).map((method): Handler => ({ method, wrappers: [] }));
    return (handlers ?? bare).map((it) => ({
      method: it.method ?? "ALL",
      url,
      wrappers: it.wrappers,
      maybe: it.maybe ?? [],
      isDoubted: it.doubted ?? false,
      isSure: !it.doubted && !conditional && !url.includes(UNKNOWN),
    }));
  });
}

export function isPartial(stated: Stated): boolean {
  return stated.partial?.some((it) => it.section === "routes") ?? false;
}
