import type { Home } from "./chi.ts";

/** The `chi` of release 0.1.0, which .ci/tools.sh builds. Tests that need it are skipped without it. */
export const RELEASE = process.env.CHI_TEST_RELEASE;

/** Has the home run release 0.1.0 until `work` is done. Servers and workers that it starts live on. */
export async function withRelease<T>(home: Home, work: () => Promise<T>): Promise<T> {
  const current = home.bin;
  home.bin = RELEASE;
  try {
    return await work();
  } finally {
    home.bin = current;
  }
}
