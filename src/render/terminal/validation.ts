import { counted, visible } from '../../common/text.ts';
import type { FileValidation } from '../../declaration/validate.ts';
import type { Finding } from '../../declaration/validation/findings.ts';
import { color } from './color.ts';

function renderFinding(file: string, { code, level, path, table, column, message, position }: Finding): string {
  const place = position ? `${file}:${position.line}:${position.column}` : file;
  const subject =
    table === undefined ? '' : ` in ${color.bold(visible(column === undefined ? table : `${table}.${column}`))}`;
  const paint = level === 'document' ? color.red : color.yellow;
  return `${place}: ${paint(`${code} (${level})`)}${subject}${path && color.dim(` at ${visible(path)}`)}\n  ${visible(message)}\n`;
}

function verdict(findings: readonly Finding[]): string {
  if (findings.length === 0) return color.green('valid');
  const terminal = findings.filter(({ level }) => level === 'document').length;
  const outlook =
    terminal > 0
      ? `${terminal} at document level, which stops the sync`
      : 'all at object level, which an agent can withhold';
  return `${color.red('invalid')}: ${counted(findings.length, 'finding')}, ${outlook}`;
}

export function renderValidation(results: readonly FileValidation[]): string {
  return results
    .map(({ file, findings }) => {
      const name = visible(file);
      return `${findings.map((finding) => renderFinding(name, finding)).join('')}${name}: ${verdict(findings)}\n`;
    })
    .join('');
}
