/** The page's own address, which keeps a proxy's path prefix. */
export const PAGE_URL = new URL(".", location.href).href;

/** Whether the page's address reaches only this machine, and so needs no network. */
export function isLoopback(): boolean {
  return /^((.+\.)?localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname);
}
