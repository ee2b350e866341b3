import { randomInt } from 'node:crypto';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';

/**
 * A SQL Server Browser. Its port is fixed, so it takes a loopback address of its own. It answers with `instances`,
 * which maps each name to a port, or to `undefined` for one without TCP/IP. It ignores the first `deafFor` requests.
 */
export async function startBrowser({ deafFor = 0 } = {}) {
  const socket = createSocket('udp4');
  const host = `127.${randomInt(1, 255)}.${randomInt(256)}.${randomInt(1, 255)}`;
  const browser = { host, instances: {}, requests: 0, [Symbol.asyncDispose]: () => socket[Symbol.asyncDispose]() };
  socket.on('message', (request, { address, port: clientPort }) => {
    if (++browser.requests <= deafFor || request[0] !== 3) return;
    const entries = Object.entries(browser.instances).map(([name, port]) => {
      const protocols = `${port ? `tcp;${port};` : ''}np;\\\\TILL\\pipe\\MSSQL$${name}\\sql\\query`;
      return `ServerName;TILL;InstanceName;${name};IsClustered;No;Version;9.00.5000.00;${protocols};;`;
    });
    const text = Buffer.from(entries.join(''));
    socket.send(Buffer.concat([Buffer.of(5, text.length & 0xff, text.length >> 8), text]), clientPort, address);
  });
  await once(socket.bind(1434, host), 'listening');
  return browser;
}
