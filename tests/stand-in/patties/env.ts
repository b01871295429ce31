/** Reads a variable. An empty one counts as unset. */
export const getEnv = (name: string): string | undefined => process.env[name] || undefined;
