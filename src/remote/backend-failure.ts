// What a backend says of a failure. None of it is trusted.
import type { FailureKind } from '../common/errors.ts';
import { isRecord, parseJson } from '../common/json.ts';
import { visible } from '../common/text.ts';
import type { Reply } from './http.ts';

const MAX_TEXT_LENGTH = 600;

/** What a caller should do about a status that is not 2xx. */
export function failureKind(status: number): FailureKind {
  if (status === 401 || status === 403) return 'denied';
  if (status === 409) return 'conflict';
  if (status === 408 || status === 429 || status >= 500) return 'unavailable';
  return [400, 413, 415, 422].includes(status) ? 'rejected' : 'input';
}

/** The fields of a reply that is a JSON object. */
export function replyFields({ body }: Reply): Record<string, unknown> | undefined {
  try {
    const value = parseJson(new TextDecoder().decode(body));
    return isRecord(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** A backend's text, fit to show: one short line, without the token. */
export function backendText(text: string, token?: string): string {
  const masked = (token ? text.replaceAll(token, '***') : text).trim();
  const short = masked.length > MAX_TEXT_LENGTH ? `${masked.slice(0, MAX_TEXT_LENGTH)}…` : masked;
  return visible(short.replace(/\s+/g, ' '));
}

/** The backend's own explanation, from JSON or plain text but not from a web page, or `''`. */
export function backendMessage(reply: Reply, token?: string): string {
  const fields = replyFields(reply);
  if (!fields) {
    const text = reply.body.toString();
    return /^\s*[<[{"]/.test(text) ? '' : backendText(text, token);
  }
  const { error, message, detail } = fields;
  const prose = [isRecord(error) ? error.message : undefined, message, detail, error].find(
    (value) => typeof value === 'string',
  );
  return backendText(prose ?? '', token);
}
