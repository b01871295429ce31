// From a route's pattern to concrete URLs, and back.

export const UNKNOWN = "<unknown>";

/** Gives the last of the generator's unique words in a URL, or nothing. */
export function wordOf(url: string): string {
  return url.match(/(tea|shop)\d+/g)?.at(-1) ?? "";
}

/** Rewrites any framework's pattern in our notation. Its wildcard may always be empty. */
export function fromFramework(pattern: string): string {
  return pattern
    .replace(/(:\w+)\{\.\+\}/g, "*")
    .replace(/\{\/(:\w+)\}/g, "/$1?")
    .replace(/(:\w+)(\{[^}]*\}|\([^)]*\))/g, "$1")
    .replace(/\{?\*\w*\}?/g, "*?")
    .replace(/\/+/g, "/")
    .replace(/^(?!\/)/, "/");
}

/**
 * Gives one list of URLs for each form of a pattern: with and without its optional parts, and with
 * short and deep wildcards. A list's URLs differ only in the values of their parameters.
 */
export function concrete(pattern: string): string[][] {
  let forms = [""];
  for (const segment of pattern.split("/").slice(1)) {
    const bare = segment.replace(/\?$/, "");
    const ways = bare === "*" ? ["/7", "/abc", "/a/b/c"] : [`/${bare.replace("*", "")}`];
    if (bare !== segment) ways.push("");
    forms = forms.flatMap((start) => ways.map((it) => start + it));
  }
  return forms.map((form) => {
    const urls = [["7"], ["abc"], ["7", "abc"], ["abc", "7"]].map((values) => {
      let at = 0;
      return form.replace(/:\w+/g, () => values[at++ % values.length]) || "/";
    });
    return [...new Set(urls)];
  });
}

/**
 * Says how closely a stated pattern fits a URL, where more is closer, or gives `null`. Frameworks
 * differ on a last slash and on an empty wildcard, so both fit, though less well.
 */
export function fit(pattern: string, url: string): number | null {
  const segments = pattern.split("/").filter((it) => it !== "");
  const parts = segments.map((it) => {
    if (it.includes(UNKNOWN)) return it.split(UNKNOWN).map(literal).join(".*").replace(/^/, "/?");
    if (it.startsWith("*")) return "(/.*)?";
    if (it.startsWith(":")) return it.endsWith("?") ? "(/[^/]+)?" : "/[^/]+";
    return `/${literal(it)}`;
  });
  const end = pattern.endsWith("//") ? "//" : "/?";
  if (!new RegExp(`^${parts.join("")}${end}$`).test(url)) return null;
  const fixed = segments.filter((it) => !/^[:*]/.test(it)).length;
  const sameEnd = pattern.endsWith("/") === url.endsWith("/");
  return (pattern.includes(UNKNOWN) ? 0 : 1000) + fixed * 2 + Number(sameEnd);
}

function literal(text: string): string {
  return text.replace(/[^\w]/g, "\\$&");
}
