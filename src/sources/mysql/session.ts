import { connect, type Socket } from 'node:net';
import { createConnection, type Connection, type ConnectionOptions } from 'mysql2/promise';
import { errorCode } from '../../common/errors.ts';
import type { Target } from './connection.ts';
import { toFailure } from './failures.ts';

/** Runs statements in one round trip. Rows are arrays. */
export type Query = (sql: string) => Promise<unknown>;

function openSocket({ host, port, socketPath }: ConnectionOptions, milliseconds: number): Socket {
  const socket = connect({ host, port: port!, path: socketPath, noDelay: true });
  // This limits silence, so a large catalog can take as long as a slow link needs.
  return socket.setTimeout(milliseconds, () =>
    socket.destroy(Object.assign(new Error('The server is silent.'), { code: 'ETIMEDOUT' })),
  );
}

/** Logs in, does `work` and closes the connection. Any failure is a `SchemasnapError`. */
export async function withSession<T>(
  { server, options, mayFallBack }: Target,
  timeoutSeconds: number,
  work: (query: Query) => Promise<T>,
): Promise<T> {
  // The sockets are ours, since the driver's way of closing one waits for a server that may never answer.
  using sockets = new DisposableStack();
  const logIn = (ssl: ConnectionOptions['ssl']): Promise<Connection> =>
    createConnection({
      ...options,
      ssl,
      stream: () => sockets.adopt(openSocket(options, timeoutSeconds * 1000), (socket) => socket.destroy()),
      connectTimeout: timeoutSeconds * 1000,
      flags: ['-LOCAL_FILES'],
      multipleStatements: true,
      rowsAsArray: true,
    });
  try {
    const connection = await logIn(options.ssl).catch((error: unknown) => {
      if (mayFallBack && errorCode(error) === 'HANDSHAKE_NO_SSL_SUPPORT') return logIn(undefined);
      throw error;
    });
    // The query under way fails too, and that is the failure to report.
    connection.on('error', () => {});
    const result = await work(async (sql) => (await connection.query(sql))[0]);
    await connection.end();
    return result;
  } catch (error) {
    throw toFailure(error, server);
  }
}
