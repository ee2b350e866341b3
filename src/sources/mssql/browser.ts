// Asks SQL Server Browser for an instance's port ([MC-SQLR]). The driver can too, but it waits out the whole timeout
// when Browser is off, and can't tell a wrong name from an instance without TCP/IP, which is how Express is installed.
import { createSocket } from 'node:dgram';
import type { LookupAddress } from 'node:dns';
import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { SchemasnapError } from '../../common/errors.ts';
import { quoted, visible } from '../../common/text.ts';
import { listNames } from '../selection.ts';

const BROWSER_PORT = 1434;
const LIST_INSTANCES = Uint8Array.of(3);
const REPLY_HEADER_BYTES = 3;
const RESEND_MILLISECONDS = 1000;
const MAX_WAIT_SECONDS = 5;

async function ask({ address, family }: LookupAddress, signal: AbortSignal): Promise<string> {
  await using socket = createSocket(family === 6 ? 'udp6' : 'udp4');
  socket.connect(BROWSER_PORT, address);
  await once(socket, 'connect', { signal });
  const send = (): void => socket.send(LIST_INSTANCES);
  using _resending = setInterval(send, RESEND_MILLISECONDS);
  send();
  const [reply] = (await once(socket, 'message', { signal })) as [Buffer];
  return reply.toString('latin1', REPLY_HEADER_BYTES);
}

async function askAny(host: string, timeoutSeconds: number): Promise<string> {
  const addresses = await lookup(host, { all: true });
  const done = new AbortController();
  using _deadline = setTimeout(() => done.abort(), Math.min(timeoutSeconds, MAX_WAIT_SECONDS) * 1000);
  try {
    return await Promise.any(addresses.map((address) => ask(address, done.signal)));
  } catch {
    throw new SchemasnapError(
      'unavailable',
      'browser-unreachable',
      `SQL Server Browser on ${visible(host)} doesn't answer, so the instance's port is unknown. Start that service and open UDP port ${BROWSER_PORT}, or give the port: Server=host,port. SQL Server Configuration Manager shows it under TCP/IP, IPAll.`,
    );
  } finally {
    done.abort();
  }
}

export async function findPort(host: string, instance: string, timeoutSeconds: number): Promise<number> {
  const instances = (await askAny(host, timeoutSeconds)).split(';;').flatMap((entry) => {
    const name = /;InstanceName;([^;]+)/i.exec(entry)?.[1];
    return name === undefined ? [] : { name, port: /;tcp;(\d+)/i.exec(entry)?.[1] };
  });
  const found = instances.find(({ name }) => name.toLowerCase() === instance.toLowerCase());
  if (found?.port) return Number(found.port);
  if (found) {
    throw new SchemasnapError(
      'unavailable',
      'tcp-disabled',
      `The instance ${quoted(instance)} doesn't accept TCP/IP. Enable that protocol in SQL Server Configuration Manager, and restart the instance.`,
    );
  }
  const others = instances.length > 0 ? ` It lists: ${listNames(instances.map(({ name }) => name))}.` : '';
  throw new SchemasnapError(
    'input',
    'instance-not-found',
    `SQL Server Browser on ${visible(host)} knows no instance ${quoted(instance)}.${others} For one that is hidden, give its port: Server=host,port.`,
  );
}
