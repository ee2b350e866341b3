// Speaks PostgreSQL's login, for what a real server would have to be reconfigured to show.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { TLSSocket } from 'node:tls';
import { tempFolder } from '../../support/files.js';

const SSL_REQUEST = 80877103;

function message(type, body) {
  const bytes = Buffer.from(`${type}....${body}`);
  bytes.writeInt32BE(bytes.length - 1, 1);
  return bytes;
}

const refusal = (code, text) => message('E', `SFATAL\0C${code}\0M${text}\0\0`);

/** A self-signed certificate for 127.0.0.1, or another name. */
export function makeCertificate(name = 'IP:127.0.0.1') {
  const folder = tempFolder();
  const [path, keyPath] = [join(folder, 'cert.pem'), join(folder, 'key.pem')];
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test -days 1'.split(' ');
  execFileSync('openssl', [...request, '-addext', `subjectAltName=${name}`, '-out', path, '-keyout', keyPath], {
    stdio: 'ignore',
  });
  return { path, cert: readFileSync(path), key: readFileSync(keyPath) };
}

/** `accepts` stands for pg_hba.conf. `onQuery` gets the socket, and by default never answers. */
export async function mockServer({ certificate, password, version = '15.1', accepts, onQuery, folder } = {}) {
  const [logins, sockets] = [[], new Set()];
  const receive = async (socket) => (await once(socket, 'data'))[0];

  async function serve(socket) {
    let packet = await receive(socket);
    if (packet.readInt32BE(4) === SSL_REQUEST) {
      socket.write(certificate ? 'S' : 'N');
      if (certificate) socket = new TLSSocket(socket, { isServer: true, ...certificate }).on('error', () => {});
      packet = await receive(socket);
    }
    const pairs = packet.toString('utf8', 8).matchAll(/([^\0]+)\0([^\0]*)\0/g);
    const login = { ...Object.fromEntries(pairs.map((pair) => pair.slice(1))), isTls: socket instanceof TLSSocket };
    if (accepts && !accepts(login)) return socket.end(refusal('28000', 'no pg_hba.conf entry'));
    if (password !== undefined) {
      socket.write(message('R', '\0\0\0\x03'));
      login.password = (await receive(socket)).subarray(5, -1).toString();
      if (login.password !== password) return socket.end(refusal('28P01', 'password authentication failed'));
    }
    logins.push(login);
    socket.write(
      Buffer.concat([message('R', '\0\0\0\0'), message('S', `server_version\0${version}\0`), message('Z', 'I')]),
    );
    return (await receive(socket)).toString('latin1', 0, 1) === 'Q' ? onQuery?.(socket) : socket.end();
  }

  const server = createServer((socket) => {
    sockets.add(socket.on('error', () => {}));
    serve(socket).catch(() => socket.destroy());
  });
  await once(folder ? server.listen(join(folder, '.s.PGSQL.5432')) : server.listen(0, '127.0.0.1'), 'listening');
  return {
    logins,
    address: `127.0.0.1:${server.address().port}`,
    [Symbol.dispose]() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
