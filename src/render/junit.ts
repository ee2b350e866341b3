// JUnit XML, in the subset that Jenkins, GitLab and Azure Pipelines all read.
import { isError, type Check, type Problem } from './checks.ts';
import { escapeMarkup } from './markup.ts';

function listing(file: string, problems: readonly Problem[]): string {
  return problems
    .map(({ code, message, position }) => {
      const place = position ? `${file}:${position.line}:${position.column}` : file;
      return `${escapeMarkup(`${place}: ${code}: `)}${message.split('\n').map(escapeMarkup).join('\n')}`;
    })
    .join('\n');
}

function testCase(suiteName: string, { file, name, problems }: Check): string {
  const opening = `    <testcase classname="${suiteName}" name="${escapeMarkup(name)}" file="${escapeMarkup(file)}"`;
  if (problems.length === 0) return `${opening}/>`;

  const errors = problems.filter(isError);
  const notices = problems.filter((problem) => !isError(problem));
  const lines = [`${opening}>`];
  // Most readers show only one failure of a case, so that one lists all the errors.
  if (errors[0]) {
    const summary = errors[0].message.split('\n', 1)[0] + (errors.length > 1 ? ` (and ${errors.length - 1} more)` : '');
    const attributes = `type="${escapeMarkup(errors[0].code)}" message="${escapeMarkup(summary)}"`;
    lines.push(`      <failure ${attributes}>${listing(file, errors)}</failure>`);
  }
  if (notices.length > 0) lines.push(`      <system-out>${listing(file, notices)}</system-out>`);
  return [...lines, '    </testcase>'].join('\n');
}

export function renderJunit(suiteName: string, checks: readonly Check[]): string {
  const name = escapeMarkup(suiteName);
  const failures = checks.filter(({ problems }) => problems.some(isError)).length;
  const attributes = `name="${name}" tests="${checks.length}" failures="${failures}" errors="0"`;
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites ${attributes}>`,
    `  <testsuite ${attributes}>`,
    ...checks.map((check) => testCase(name, check)),
    '  </testsuite>',
    '</testsuites>\n',
  ].join('\n');
}
