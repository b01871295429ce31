// Keeps the values of secret-looking variables out of facts and error messages.

import names from "./secret-names.json";

const SECRET_NAME = new RegExp(
  [
    `(${names.words.join("|")})S?(_|\\d|$)`,
    `(^|_)(${names.wholeWords.join("|")})$`,
    `(${names.hints.join("|")})$`,
  ].join("|"),
  "i",
);
const URL_PASSWORD = /:\/\/[^/:@]*:([^/@]+)@/;
/** A shorter value would match by chance. */
const SHORTEST = 6;

let secrets: [name: string, form: string][] = [];

export function noteSecrets(variables: Record<string, string>): void {
  secrets = Object.entries(variables).flatMap(([name, value]) => {
    const parts = [SECRET_NAME.test(name) ? value.trim() : "", URL_PASSWORD.exec(value)?.[1] ?? ""];
    const long = parts.filter((part) => part.length >= SHORTEST);
    return long.flatMap(forms).map((form): [string, string] => [name, form]);
  });
  // Longer secrets come first, because one may contain another.
  secrets.sort(([, a], [, b]) => b.length - a.length);
}

/** Whether `text` holds a secret that `known` does not hold already. */
export function hasSecret(text: string, known = ""): boolean {
  return secrets.some(([, form]) => text.includes(form) && !known.includes(form));
}

export function withoutSecrets(message: string): string {
  return secrets.reduce((text, [name, form]) => text.replaceAll(form, `<${name}>`), message);
}

function forms(value: string): string[] {
  const base64 = Buffer.from(value).toString("base64").replace(/=+$/, "");
  const escaped = [JSON.stringify(value).slice(1, -1), encodeURIComponent(value), base64];
  return [...new Set([value, value.toUpperCase(), value.toLowerCase(), ...escaped])];
}
