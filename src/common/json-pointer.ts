export function pointerSegment(key: string | number): string {
  return typeof key === 'number' ? `/${key}` : `/${key.replaceAll('~', '~0').replaceAll('/', '~1')}`;
}

export function pointerKeys(pointer: string): string[] {
  const keys = pointer.split('/').slice(1);
  return pointer.includes('~') ? keys.map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~')) : keys;
}

export const parentPointer = (pointer: string): string => pointer.slice(0, pointer.lastIndexOf('/'));

export function valueAt(root: unknown, pointer: string): unknown {
  return pointerKeys(pointer).reduce((value, key) => (value as Record<string, unknown> | undefined)?.[key], root);
}
