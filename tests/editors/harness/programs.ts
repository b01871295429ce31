// The programs under test, which `cargo xtask test` provides.

export const programs = {
  editors: required("AGENTSMAP_EDITORS"),
  chromium: required("AGENTSMAP_CHROMIUM"),
  binary: required("AGENTSMAP_BINARY"),
  vsix: required("AGENTSMAP_VSIX"),
};

function required(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set: run \`cargo xtask test --only-editors\``);
  return value;
}
