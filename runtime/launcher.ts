// What chi's code gets from the process that loaded it. The build swaps this file for the values in
// load-chunk.ts. As written, it serves code that runs from source, as in unit tests.
import { fileURLToPath } from "node:url";

/** The folder that holds chi's package.json and dist/. */
export const installRoot: string = fileURLToPath(new URL("..", import.meta.url));

/** Differs between any two builds whose code differs. */
export const buildId: string = "source";

/** Sets the V8 flags for a process that runs for long: a server or a worker. */
export const tuneEngine = (): void => undefined;

/** Loads a module that has been imported and not used yet. Returns false when there is none. */
export const loadNextModule = (): boolean => false;

/** Node's own `import()`, for ES modules outside the bundle. */
export const importModule = (specifier: string): Promise<unknown> => import(specifier);
