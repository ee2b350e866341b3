// Checks an NTLMv2 response, as [MS-NLMP] describes it.
import { createHmac } from 'node:crypto';
import { utf16 } from './tds.js';

/** Node.js has no MD4, so every Windows account here has the password whose hash that specification gives. */
export const WINDOWS_PASSWORD = 'Password';
const PASSWORD_HASH = Buffer.from('a4f49c406510bdcab6824ee7c30fd852', 'hex');

const hmac = (key, ...parts) => createHmac('md5', key).update(Buffer.concat(parts)).digest();

export function ntlmChallenge(nonce) {
  const message = Buffer.alloc(60);
  message.write('NTLMSSP\0\x02');
  message.writeUInt32LE(0x00888201, 20);
  nonce.copy(message, 24);
  // The target information is only its end marker.
  message.set([4, 0, 4, 0, 56], 40);
  return message;
}

/** Gives the account as `DOMAIN\user`, and whether the client knew its password. */
export function checkNtlm(nonce, message) {
  const start = (at) => message.readUInt32LE(at + 4);
  const [domain, user] = [28, 36].map((at) =>
    message.toString('utf16le', start(at), start(at) + message.readUInt16LE(at)),
  );
  const key = hmac(PASSWORD_HASH, utf16(user.toUpperCase() + domain));
  const response = message.subarray(start(20));
  return {
    user: `${domain}\\${user}`,
    isProven: hmac(key, nonce, response.subarray(16)).equals(response.subarray(0, 16)),
  };
}
