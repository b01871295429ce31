import { expect, test } from "bun:test";
import { join } from "node:path";
import { Sample } from "../sample.ts";

interface Listed {
  path?: string;
  index?: boolean;
  file: string;
  children?: Listed[];
}

async function describe(app: string, route: Listed, above: string): Promise<string[]> {
  const url = route.path ? `${above}/${route.path.replace("*", "*?")}` : above;
  const children = route.children ?? [];
  const below = await Promise.all(children.map((it) => describe(app, it, url)));
  const exported = await import(join(app, route.file));
  // An index answers GET at its parent's URL.
  const gets = (exported.default ?? exported.loader) && !children.some((it) => it.index);
  const methods = [gets && "GET", exported.action && "POST"].filter(Boolean);
  const answers = (route.path || route.index) && methods.length > 0;
  return [...(answers ? [`${url || "/"} ${methods} ${route.file}`] : []), ...below.flat()];
}

test.each([
  ["own", "src"],
  ["hybrid", "app"],
])("our routes of %s are those that Remix lists", async (name, folder) => {
  const sample = new Sample(import.meta.dir, name);
  try {
    const program = join(import.meta.dir, "node_modules/@remix-run/dev/dist/cli.js");
    const output = sample.run("node", program, "routes", "--json");
    // Warnings about future flags come first.
    const [root] = JSON.parse(output.slice(output.search(/^\[$/m)));
    const theirs = await describe(join(sample.root, folder), root, "");
    const ours = sample
      .ourRoutes()
      .map((it) => `${it.url} ${it.methods} ${it.file.slice(folder.length + 1)}`);

    expect(theirs.length).toBeGreaterThan(5);
    expect(ours.sort()).toEqual(theirs.sort());
  } finally {
    sample.remove();
  }
});
