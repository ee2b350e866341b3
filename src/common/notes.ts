/** Something that was left out or altered. People see notes grouped by reason. */
export interface Note {
  /** Fixed text, such as `Left out, because it has no columns`. */
  reason: string;
  /** The table, column or key concerned. */
  subject: string;
}
