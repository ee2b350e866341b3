import * as Flags from '@oclif/core/flags';
import { CAPABILITIES, type Capability } from '../catalog/types.ts';
import { SchemasnapError } from '../common/errors.ts';
import { quoted } from '../common/text.ts';
import { resolveVariable } from '../common/variables.ts';

function toCapability(name: string): Capability {
  const capability = CAPABILITIES.find((each) => each === name.toLowerCase());
  if (capability) return capability;
  throw new SchemasnapError('input', 'usage', `${quoted(name)} is not a capability. Use ${CAPABILITIES.join(', ')}.`);
}

/** PowerShell passes `a,b` on with a space for the comma. */
export const capabilitiesFlag = Flags.custom<Capability[]>({
  helpValue: CAPABILITIES.join(','),
  parse: async (input) => (input.match(/[^\s,]+/g) ?? ['']).map(toCapability),
});

export function parseHeaders(lines: readonly string[] = []): Record<string, string> {
  return Object.fromEntries(
    lines.map((line) => {
      // Without a colon the name is empty, which the client refuses without repeating the line.
      const colon = line.indexOf(':');
      return [line.slice(0, Math.max(colon, 0)).trim(), resolveVariable(line.slice(colon + 1).trim())];
    }),
  );
}
