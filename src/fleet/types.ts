import type { Shape } from '../declaration/types.ts';
import type { Change, ChangeKind } from '../diff/types.ts';

/** What one file says: that a device had a shape at a time. */
export interface Sighting {
  file: string;
  venue_id: string;
  device_id: string;
  captured_at: string;
  /** Computed from the file's tables. */
  schema_hash: string;
  claimed_hash: string;
}

export interface Installation extends Sighting {
  /** If the device once had another shape: when it was last captured with that one, and first with this. */
  changed?: { after: string; by: string };
}

export interface FleetShape {
  schema_hash: string;
  files: string[];
  /** One for each of `files`. */
  installations: Installation[];
  /** From the baseline to this shape. */
  change_kind: ChangeKind;
  changes: Change[];
}

export interface Release {
  product: string;
  product_version: string;
  baseline_hash: string;
  /** `tie` says that another shape is just as common, and `alone` that one venue's shape is all there is to see. */
  baseline_choice: 'given' | 'commonest' | 'tie' | 'alone';
  baseline_file: string;
  /** The baseline first if any installation has it, then the breaking shapes, then the compatible ones. */
  shapes: FleetShape[];
}

export interface Unreadable {
  file: string;
  message: string;
}

export interface Fleet {
  releases: Release[];
  /** Files that are not judged, because their device has a later one. */
  superseded: Sighting[];
  unreadable: Unreadable[];
  /** Files in a folder that are not read, because of their names. */
  skipped: string[];
}

export interface Survey {
  fleet: Fleet;
  /** By digest. */
  shapes: ReadonlyMap<string, Shape>;
}
