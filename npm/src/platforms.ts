// The optional packages that hold the binary. `pack.mjs` reads this too.

export const PLATFORMS = ["darwin", "linux", "win32"].flatMap((os) => [`${os}-arm64`, `${os}-x64`]);

/** It has a scope, since npm takes a new name such as `x-win32-arm64` for spam. */
export function packageFor(platform: string): string {
  return `@agentsmap/${platform}`;
}

/** The binary's path inside its package. */
export function programFor(platform: string): string {
  return platform.startsWith("win32") ? "bin/agentsmap.exe" : "bin/agentsmap";
}
