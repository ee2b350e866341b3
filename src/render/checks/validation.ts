import { visible } from '../../common/text.ts';
import type { FileValidation } from '../../declaration/validate.ts';
import type { Check } from '../checks.ts';
import { withSubject } from '../words/diff.ts';

export function validationChecks(results: readonly FileValidation[]): Check[] {
  return results.map(({ file, findings }) => ({
    file,
    name: file,
    problems: findings.map((finding) => ({
      severity: 'error',
      code: finding.code,
      message: visible(withSubject(finding, finding.message)),
      position: finding.position,
    })),
  }));
}
