// GitHub Actions workflow commands, which the runner turns into annotations.
import { isAbsolute, relative, resolve, sep } from 'node:path';
import { counted, grouped, visible } from '../common/text.ts';
import { isError, type Check, type Problem } from './checks.ts';

const escapeMessage = (text: string): string => text.replaceAll('%', '%25').split('\n').map(visible).join('%0A');
const escapeProperty = (text: string): string => visible(text).replace(/[%:,]/g, encodeURIComponent);

/** GitHub finds a file by its path from the repository's root, whatever the step's working folder. */
function repositoryPath(file: string): string | undefined {
  if (file === '-' || /^env:|:\/\/|=.*;/.test(file)) return undefined;
  const path = relative(process.env.GITHUB_WORKSPACE ?? '.', resolve(file));
  return (path.startsWith(`..${sep}`) || isAbsolute(path) ? file : path).replaceAll(sep, '/');
}

function annotation(file: string | undefined, { severity, code, message, position }: Problem): string {
  const properties = [
    ...(file === undefined ? [] : [`file=${escapeProperty(file)}`]),
    ...(file !== undefined && position ? [`line=${position.line}`, `col=${position.column}`] : []),
    `title=${escapeProperty(code)}`,
  ];
  return `::${severity} ${properties.join(',')}::${escapeMessage(message)}\n`;
}

export function renderGithub(checks: readonly Check[]): string {
  const annotations = checks.flatMap(({ file, problems }) => {
    const path = problems.length > 0 ? repositoryPath(file) : undefined;
    return problems.map((problem) => annotation(path, problem));
  });
  const failed = checks.filter(({ problems }) => problems.some(isError)).length;
  // The runner looks for commands anywhere in a plain line, so this one holds no text of a user's.
  return `${annotations.join('')}${counted(checks.length, 'check')}, ${failed ? grouped(failed) : 'none'} failed\n`;
}
