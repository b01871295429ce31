export const PATIENCE_MS = 60_000;

/** Polls until `probe` gives something truthy, and returns that. */
export async function until<T>(what: string, probe: () => T): Promise<NonNullable<T>> {
  for (const end = Date.now() + PATIENCE_MS; Date.now() < end; await Bun.sleep(100)) {
    const value = probe();
    if (value) return value;
  }
  throw new Error(`gave up waiting for ${what}`);
}
