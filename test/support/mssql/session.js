// One client's conversation with the test server.
import { randomBytes } from 'node:crypto';
import { duplexPair } from 'node:stream';
import { createSecureContext, TLSSocket } from 'node:tls';
import { SqlError } from './batch.js';
import { checkNtlm, ntlmChallenge } from './ntlm.js';
import * as tds from './tds.js';

const { PACKET, ENCRYPTION } = tds;
const TLS_HANDSHAKE = 0x16;

/** The handshake travels inside prelogin packets. After it, packets travel inside TLS. */
function startTls(socket, tls, onMessage, isWrapped = true) {
  const [outer, inner] = duplexPair();
  const secure = new TLSSocket(inner, { isServer: true, secureContext: createSecureContext(tls) });
  const unwrap = tds.messageReader((_type, body) => outer.write(body));
  socket.removeAllListeners('data').on('data', (chunk) => {
    isWrapped &&= chunk[0] === PACKET.prelogin;
    if (isWrapped) unwrap(chunk);
    else outer.write(chunk);
  });
  outer.on('data', (chunk) => socket.write(isWrapped ? tds.toPackets(PACKET.prelogin, chunk) : chunk));
  socket.on('close', () => secure.destroy());
  return secure.on('error', () => socket.end()).on('data', tds.messageReader(onMessage));
}

export function serveSession(socket, server) {
  const { tls, requiresTls, majorVersion } = server;
  const nonce = randomBytes(8);
  let channel = socket;
  let login;
  const reply = (body) => channel.write(tds.toPackets(PACKET.reply, body));

  function logIn(isProven) {
    login.protocol = channel.getProtocol?.();
    const errors = server.logIn(login, isProven);
    reply(errors.length > 0 ? tds.errorReply(...errors) : tds.loginReply(majorVersion));
  }

  const handlers = {
    [PACKET.prelogin](body) {
      const isAsked = tds.askedEncryption(body) === ENCRYPTION.on;
      if (!tls || !isAsked)
        return reply(tds.preloginReply(majorVersion, requiresTls ? ENCRYPTION.required : ENCRYPTION.notSupported));
      reply(tds.preloginReply(majorVersion, ENCRYPTION.on));
      if (server.fault === 'hang up on TLS') socket.once('data', () => socket.end());
      else channel = startTls(socket, tls, onMessage);
    },
    [PACKET.login](body) {
      login = tds.parseLogin(body);
      if (login.isNtlm) reply(tds.sspiReply(ntlmChallenge(nonce)));
      else logIn(server.passwords.get(login.user) === login.password);
    },
    [PACKET.sspi](body) {
      const { user, isProven } = checkNtlm(nonce, body);
      login.user = user;
      logIn(isProven && server.passwords.has(user));
    },
    [PACKET.batch](body) {
      const sql = tds.parseBatch(body);
      server.batches.push(sql);
      const fault = sql.includes('sys.columns') && server.fault;
      if (fault === 'hang up') return socket.destroy();
      if (fault === 'stall') return;
      if (fault instanceof SqlError) return reply(tds.errorReply(fault));
      reply(server.answer(login, sql));
    },
    [PACKET.attention]() {
      if (server.fault !== 'stall') reply(tds.attentionReply());
    },
  };
  function onMessage(type, body) {
    if (type in handlers) handlers[type](body);
    else socket.destroy();
  }
  const read = tds.messageReader(onMessage);
  socket
    .on('error', () => {})
    .once('data', (first) => {
      if (first[0] !== TLS_HANDSHAKE) socket.on('data', read);
      // Encrypt=strict starts with TLS, which only 2022 expects.
      else if (tls && majorVersion >= 16) channel = startTls(socket, tls, onMessage, false);
      else socket.end();
      socket.emit('data', first);
    });
}
