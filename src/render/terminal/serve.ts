import type { LogEntry } from '../../backend/http/answer.ts';
import type { RunningBackend } from '../../backend/serve.ts';
import { visible } from '../../common/text.ts';
import type { Layout } from '../../declaration/layout.ts';
import { color } from './color.ts';

/** Double quotes mean the same to cmd.exe, PowerShell and a POSIX shell. */
const word = (text: string): string => (/^[\w./\\:-]+$/.test(text) ? text : `"${visible(text)}"`);

export function renderStarted({ url, local }: RunningBackend, layout: Layout = []): string {
  const lines = [`Listening on ${color.bold(url)}`];
  const switches = layout.length > 0 ? ` --layout ${layout.join(',')}` : '';
  if (local?.token_file) {
    lines.push(
      '\nDeclare a schema:',
      `  schemasnap post schema.json --url ${url} --token-file ${word(local.token_file)} --venue-id ${word(local.venue_id!)}${switches}`,
    );
  }
  if (local) {
    lines.push(
      'See what the backend holds:',
      `  schemasnap status --url ${url} --token-file ${word(local.admin_token_file)}`,
      `To add a device or change a venue, edit ${word(local.devices_file)} and start again.`,
    );
  }
  return `${lines.join('\n')}\n`;
}

export function renderLogEntry({ time, method, route, status, ms, ...facts }: LogEntry): string {
  const pairs = Object.entries(facts).map(
    ([name, value]) => ` ${name}=${/^[\w.-]+$/.test(String(value)) ? value : visible(JSON.stringify(value))}`,
  );
  return `${time} ${method} ${route} ${status} ${ms}ms${pairs.join('')}`;
}
