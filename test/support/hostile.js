import { column, table, unsealed } from './declarations.js';

/** Text that means something in one of the report formats, or to a terminal. */
export const HOSTILE = [
  '</script><script>window.wasRun=1</script>',
  '<img src=x onerror="window.wasRun=1">',
  '<!-- ]]> &amp; "\'',
  '\x1b[31m\x07\r\n::error::x\u202e',
  'a|b\\|c `d` **e** [f](x) ~~g~~ $h$',
  '%%{init: {}}%% direction LR #35; }',
  '__proto__',
  '100%,a:b \ud800\uffff',
];

/** A chain of tables, with `HOSTILE` in every place that takes text. */
export function hostileDeclaration(type = 'int32') {
  const tables = HOSTILE.map((text, index) => {
    const facts = { type, source_name: text, source_type: text, comment: text, default_expression: text };
    const parent = HOSTILE.at(index - 1);
    return table(text, [column(text, facts)], {
      source_name: text,
      primary_key: [text],
      foreign_keys: [{ name: text, columns: [text], referenced_table: parent, referenced_columns: [parent] }],
    });
  });
  const all = HOSTILE.join(' ');
  return unsealed(tables, { venue_id: all, device_id: type, source: { dialect: all, product: all } });
}
