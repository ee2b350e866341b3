// The server's half of the wire format, from [MS-TDS].

export const PACKET = { batch: 1, reply: 4, attention: 6, login: 16, sspi: 17, prelogin: 18 };
export const ENCRYPTION = { on: 1, notSupported: 2, required: 3 };
const HEADER_BYTES = 8;
const BODY_BYTES = 4096 - HEADER_BYTES;

function integer(value, size) {
  const bytes = Buffer.allocUnsafe(size);
  bytes.writeUIntLE(value < 0 ? value + 2 ** (8 * size) : value, 0, size);
  return bytes;
}

const join = (...parts) => Buffer.concat(parts.map((part) => (Array.isArray(part) ? Buffer.from(part) : part)));
export const utf16 = (text) => Buffer.from(text, 'utf16le');
const counted = (text, size = 1) => join(integer(text.length, size), utf16(text));
const token = (type, ...parts) => join([type], integer(join(...parts).length, 2), ...parts);

export function toPackets(type, body) {
  const packets = [];
  for (let at = 0; at < body.length; at += BODY_BYTES) {
    const part = body.subarray(at, at + BODY_BYTES);
    const isLast = at + BODY_BYTES >= body.length;
    packets.push([type, Number(isLast)], integer(part.length + HEADER_BYTES, 2).reverse(), [0, 0, 1, 0], part);
  }
  return join(...packets);
}

/** Gives a listener for a stream's data, which calls `onMessage(type, body)`. */
export function messageReader(onMessage) {
  let pending = Buffer.alloc(0);
  const parts = [];
  return (chunk) => {
    pending = join(pending, chunk);
    while (pending.length >= HEADER_BYTES && pending.length >= pending.readUInt16BE(2)) {
      const [[type, status], end] = [pending, Math.max(pending.readUInt16BE(2), HEADER_BYTES)];
      parts.push(pending.subarray(HEADER_BYTES, end));
      pending = pending.subarray(end);
      if (status & 1) onMessage(type, Buffer.concat(parts.splice(0)));
    }
  };
}

export function askedEncryption(prelogin) {
  let at = 0;
  while (prelogin[at] !== 1) at += 5;
  return prelogin[prelogin.readUInt16BE(at + 1)];
}

export const preloginReply = (major, encryption) =>
  Buffer.of(0, 0, 11, 0, 6, 1, 0, 17, 0, 1, 0xff, major, 0, 0, 0, 0, 0, encryption);

export function parseLogin(body) {
  const field = (at, unit = 2) => body.subarray(body.readUInt16LE(at)).subarray(0, body.readUInt16LE(at + 2) * unit);
  const password = field(44).map((byte) => ((byte ^ 0xa5) << 4) | ((byte ^ 0xa5) >> 4));
  const [user, application, database] = [40, 48, 68].map((at) => field(at).toString('utf16le'));
  return { user, password: password.toString('utf16le'), application, database, isNtlm: field(78, 1).length > 0 };
}

export const parseBatch = (body) => body.toString('utf16le', body.readUInt32LE(0));

export const done = (status = 0) => join([0xfd], integer(status, 2), Buffer.alloc(10));
export const attentionReply = () => done(0x20);
export const sspiReply = (challenge) => token(0xed, challenge);

/** SQL Server 2005 speaks TDS 7.2, and 2022 speaks 7.4. */
export const loginReply = (major) =>
  join(
    token(0xad, [1], major > 9 ? [0x74, 0, 0, 4] : [0x72, 9, 0, 2], counted('Microsoft SQL Server'), [major, 0, 0, 0]),
    done(),
  );

export const errorReply = (...errors) =>
  join(
    ...errors.map(({ number, message }) =>
      token(0xaa, integer(number, 4), [1, 14], counted(message, 2), counted('TEST'), counted(''), integer(1, 4)),
    ),
    done(2),
  );

const COLLATION = [0x09, 0x04, 0xd0, 0x00, 0x34];
const nullable = (type, size) => ({
  info: [type, size],
  encode: (value) => (value === null ? Buffer.of(0) : join([size], integer(value, size))),
});
const text = (type, encoding) => ({
  info: [type, 0x40, 0x1f, ...COLLATION],
  encode: (value) =>
    value === null
      ? integer(-1, 2)
      : join(integer(Buffer.byteLength(value, encoding), 2), Buffer.from(value, encoding)),
});
const LONG_TEXT = {
  info: [0xe7, 0xff, 0xff, ...COLLATION],
  encode(value) {
    if (value === null) return Buffer.alloc(8, 0xff);
    const size = integer(value.length * 2, 4);
    return join(size, Buffer.alloc(4), value === '' ? [] : join(size, utf16(value)), Buffer.alloc(4));
  },
};
const WIRE_TYPES = {
  bit: nullable(0x68, 1),
  tinyint: nullable(0x26, 1),
  smallint: nullable(0x26, 2),
  int: nullable(0x26, 4),
  sysname: text(0xe7, 'utf16le'),
  'char(1)': text(0xaf, 'latin1'),
  'char(2)': text(0xaf, 'latin1'),
  nvarchar: LONG_TEXT,
};

function resultSet({ columns, rows }) {
  // An expression has no declared type in SQLite.
  const guess = (index) => (rows.some((row) => typeof row[index] === 'string') ? 'nvarchar' : 'int');
  const types = columns.map(({ type }, index) => WIRE_TYPES[type?.toLowerCase() ?? guess(index)]);
  const metadata = columns.map(({ name }, index) => join([0, 0, 0, 0, 1, 0], types[index].info, counted(name)));
  const encoded = rows.map((row) => join([0xd1], ...row.map((value, index) => types[index].encode(value))));
  return Buffer.concat([join([0x81], integer(columns.length, 2)), ...metadata, ...encoded, done(1)]);
}

export const resultsReply = (results) => join(...results.map(resultSet), done());
