// What the backend answers.
import type { Source } from '../declaration/types.ts';
import type { Finding } from '../declaration/validation/findings.ts';
import type { Refusal } from '../declaration/withhold.ts';
import type { Change, ChangeKind } from '../diff/types.ts';

export type SemanticStatus = 'pending' | 'stale';

export interface Acknowledgement {
  status: 'accepted' | 'unchanged';
  schema_hash: string;
  schema_version: number;
  change_kind: ChangeKind;
  semantic_status: SemanticStatus;
}

export interface FailureBody {
  error: { code: string; message: string };
  findings?: Finding[];
  refused?: Refusal[];
}

export interface ShapeSummary {
  source: Record<keyof Source, string>;
  tables: number;
  columns: number;
}

export interface WithheldCount {
  table: string;
  columns: number;
}

export interface RefusalDetails {
  /** The hash that the device claimed, if the body had one. */
  schema_hash: string | null;
  code: string;
  message: string;
  /** The first of `refused_count` objects. It is empty when the whole document was refused. */
  refused: Refusal[];
  refused_count: number;
}

export interface VersionStatus extends ShapeSummary {
  schema_version: number;
  schema_hash: string;
  change_kind: ChangeKind;
  received_at: string;
  last_seen_at: string;
  /** Every device that ever declared it. */
  devices: string[];
}

export interface DeviceStatus {
  device_id: string;
  state: 'current' | 'behind' | 'conflict' | 'never-seen' | 'retired';
  schema_hash: string | null;
  schema_version: number | null;
  agent_version: string | null;
  last_seen_at: string | null;
  withheld_columns: number;
  withheld: WithheldCount[];
}

export interface Conflict {
  kind: 'unsupported-source-mismatch';
  schema_hash: string;
  devices: string[];
  current_hash: string;
  current_devices: string[];
  /** The first of `change_count` changes, from the current shape to this one. */
  changes: Change[];
  change_count: number;
}

/** One way in which the mirror differs from the current declaration. */
export interface Departure {
  kind:
    | 'table-missing'
    | 'column-missing'
    | 'type-differs'
    | 'key-missing'
    | 'table-undeclared'
    | 'column-undeclared'
    | 'key-undeclared';
  table: string;
  column?: string;
  message: string;
}

export interface ObservedStatus {
  schema: string;
  fingerprint: string;
  tables: number;
  columns: number;
  /** The first of `departure_count` departures. */
  departures: Departure[];
  departure_count: number;
}

export interface RestaurantStatus {
  restaurant_id: string;
  current_hash: string | null;
  current_version: number | null;
  semantic_status: SemanticStatus | null;
  versions: VersionStatus[];
  devices: DeviceStatus[];
  conflicts: Conflict[];
  refusals: (RefusalDetails & { device_id: string; last_seen_at: string })[];
  observed: ObservedStatus | null;
}

export interface Status {
  restaurants: RestaurantStatus[];
}
