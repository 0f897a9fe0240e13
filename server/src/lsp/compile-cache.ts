import module from "node:module";

/** Node has had this since 22.8. */
const { enableCompileCache } = module as { enableCompileCache?: () => { directory?: string } };

/** Has Node keep the compiled code of the bundles that are loaded from here on, by this thread or by a new one. */
export function useCompileCache(): void {
  const directory = enableCompileCache?.().directory;
  // A new thread learns of the cache only from its environment.
  if (directory) process.env.NODE_COMPILE_CACHE ??= directory;
}
