// The parts of a Patties config that this package reads. Patties itself is not a dependency.

export interface Config {
  appDir?: string | undefined;
  env?:
    | {
        required?: readonly string[] | undefined;
        public?: readonly string[] | undefined;
        /** What Patties' own `generateAgentsMd` calls `public`. */
        optional?: readonly string[] | undefined;
      }
    | undefined;
  secrets?: readonly string[] | undefined;
  plugins?: readonly Plugin[] | undefined;
}

export interface Plugin {
  name: string;
  hooks?: object | undefined;
}

export interface Body {
  markdown: string;
}

export type ManifestHook = (body: Body) => Body | Promise<Body>;

/** On a plugin that the wrapper made: the plugin that it stands for, or null for its own. */
export const ORIGINAL = Symbol.for("agentsmap.original");

/** The plugins as the user wrote them, whether or not the config was wrapped. */
export function unwrapped(plugins: readonly Plugin[]): Plugin[] {
  return plugins.flatMap((plugin) => {
    const original = (plugin as { [ORIGINAL]?: Plugin | null } | undefined)?.[ORIGINAL];
    return original === null ? [] : [original ?? plugin];
  });
}

export function manifestHook(plugin: Plugin | undefined): ManifestHook | undefined {
  const hook = (plugin?.hooks as { onAgentsMdGenerate?: unknown } | undefined)?.onAgentsMdGenerate;
  return typeof hook === "function" ? (hook as ManifestHook) : undefined;
}
