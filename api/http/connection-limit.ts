import type { IncomingMessage, ServerResponse } from "node:http";
import type { Socket } from "node:net";
import { getDescriptorLimit } from "../base/descriptors.ts";

/** Kept for logs, workers and webhooks, unless that is more than half of all descriptors. */
const RESERVED_DESCRIPTORS = 256;
/** Connections that have shown no token are closed first, while they hold more than this share. */
const ANONYMOUS_SHARE = 0.25;

interface Connection {
  socket: Socket;
  address: string;
  /** Its requests under way that have a valid token. */
  requests: number;
}

/**
 * Keeps a server's connections from using up its descriptors. Past the limit, each new one takes
 * the place of the one that has been of no use for longest. A request with a token is never cut.
 */
export class ConnectionLimit {
  private readonly byAddress = new Map<string, Connection>();
  /** These two are in the order in which their connections are closed. */
  private readonly anonymous = new Set<Connection>();
  private readonly idle = new Set<Connection>();

  /** Counts a connection that has just been accepted. */
  add(socket: Socket): void {
    const connection = { socket, address: getAddress(socket), requests: 0 };
    this.byAddress.set(connection.address, connection);
    this.anonymous.add(connection);
    socket.once("close", () => this.forget(connection));

    const descriptors = getDescriptorLimit();
    const limit = Math.max(descriptors - RESERVED_DESCRIPTORS, descriptors / 2);
    while (this.byAddress.size > limit) {
      const preferAnonymous = this.anonymous.size > limit * ANONYMOUS_SHARE || this.idle.size === 0;
      const [oldest] = preferAnonymous ? this.anonymous : this.idle;
      if (!oldest) return;

      this.forget(oldest);
      oldest.socket.destroy();
    }
  }

  /** Keeps the connection of a request whose token is valid, until it has been answered. */
  protect(request: IncomingMessage, response: ServerResponse): void {
    const connection = this.byAddress.get(getAddress(request.socket));
    if (!connection) return;

    connection.requests++;
    this.anonymous.delete(connection);
    this.idle.delete(connection);

    response.once("close", () => {
      connection.requests--;
      if (connection.requests === 0 && !connection.socket.destroyed) this.idle.add(connection);
    });
  }

  private forget(connection: Connection): void {
    this.anonymous.delete(connection);
    this.idle.delete(connection);
    if (this.byAddress.get(connection.address) === connection) {
      this.byAddress.delete(connection.address);
    }
  }
}

/** With TLS, a request's socket wraps the one that was accepted. Only their addresses match. */
function getAddress({ remoteAddress, remotePort, localAddress }: Socket): string {
  return `${remoteAddress} ${remotePort} ${localAddress}`;
}
