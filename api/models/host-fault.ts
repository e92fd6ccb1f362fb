export interface FaultDetails {
  /** The HTTP status. Absent for a network fault and for an error inside a stream. */
  status?: number;
  body?: string;
  retryAfter?: string;
  location?: string;
  /** A system or undici error code, or one of chi's own, such as CUT. */
  code?: string;
  proxied?: boolean;
}

/** One failed request, as it happened. `diagnose` says what it means. */
export class HostFault extends Error {
  override readonly name = "HostFault";

  constructor(readonly details: FaultDetails) {
    super(details.code ?? `HTTP ${details.status ?? 200}`);
  }
}
