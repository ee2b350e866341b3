// A stand-in for SQL Server: the real driver logs in to it, and the product's own queries run on SQLite.
import { once } from 'node:events';
import { createServer } from 'node:net';
import { runBatch, SqlError } from './batch.js';
import { Catalog } from './catalog.js';
import { applyDdl } from './ddl.js';
import { serveSession } from './session.js';
import { openSys } from './sys.js';
import { errorReply, resultsReply } from './tds.js';

const SYSTEM_DATABASES = ['master', 'tempdb', 'model', 'msdb'];

/** It has one database, `till`, whose owner is `sa`. */
export class TestServer {
  passwords = new Map([['sa', 'Own3r-secret']]);
  /** What clients have sent. */
  logins = [];
  batches = [];
  /** 'hang up on TLS'; or what reading the catalog meets: 'stall', 'hang up' or a SqlError. */
  fault;
  #catalogs;
  #answers = new Map();
  #sockets = new Set();
  #listener = createServer({ noDelay: true }, (socket) => {
    this.#sockets.add(socket.on('close', () => this.#sockets.delete(socket)));
    serveSession(socket, this);
  });

  /** `tls` has the options of a secure context. `version` is 2000, 2005 or 2022. */
  static async start(options = {}) {
    const server = new TestServer();
    server.#catalogs = new Map(['master', 'till'].map((name) => [name, new Catalog(options)]));
    await once(server.#listener.listen(0, options.host ?? '127.0.0.1').unref(), 'listening');
    const { address: host, port } = server.#listener.address();
    const { majorVersion } = server.#catalogs.get('till');
    return Object.assign(server, { host, port, majorVersion, tls: options.tls, requiresTls: options.requiresTls });
  }

  run(ddl) {
    applyDdl(this.#catalogs.get('till'), ddl);
    this.#answers.clear();
  }

  /** Gives the errors that refuse the login, in the order of a real server's. */
  logIn(login, isProven) {
    this.logins.push(login);
    const failed = new SqlError(18456, `Login failed for user '${login.user}'.`);
    if (!isProven) return [failed];
    if (this.#catalogs.has(login.database || 'master')) return [];
    return [new SqlError(4060, `Cannot open database "${login.database}" requested by the login.`), failed];
  }

  /** Answers are kept, so that a benchmark times the client. */
  answer(login, sql) {
    const session = {
      user: login.user === 'sa' ? 'dbo' : login.user,
      database: login.database || 'master',
      databases: [...SYSTEM_DATABASES, 'till'],
    };
    if (!/\bSELECT\b/i.test(sql)) return resultsReply([]);
    return this.#answers.getOrInsertComputed(JSON.stringify([session, sql]), () => {
      using db = openSys(this.#catalogs.get(session.database), session);
      try {
        return resultsReply(runBatch(db, sql));
      } catch (error) {
        if (error instanceof SqlError) return errorReply(error);
        throw error;
      }
    });
  }

  async [Symbol.asyncDispose]() {
    for (const socket of this.#sockets) socket.destroy();
    await this.#listener[Symbol.asyncDispose]();
  }
}
