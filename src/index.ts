export { fetchStatus } from './backend/fetch-status.ts';
export type { Acknowledgement, RestaurantStatus, Status } from './backend/types.ts';
export { validateSnapshot } from './catalog/check.ts';
export { snapshotFunction, snapshotStatement } from './catalog/sql.ts';
export type { Capability, Snapshot, SnapshotFinding } from './catalog/types.ts';
export { SchemasnapError, type FailureKind } from './common/errors.ts';
export type { Note } from './common/notes.ts';
export { canonicalize, hash, seal } from './declaration/canonical.ts';
export { parseLayout, type Layout, type Switch } from './declaration/layout.ts';
export { parseDeclaration } from './declaration/parse.ts';
export type {
  CanonicalType,
  Column,
  Declaration,
  Dialect,
  ForeignKey,
  Index,
  Replication,
  Shape,
  Source,
  Table,
  UniqueKey,
} from './declaration/types.ts';
export { validate, validateJson, type Validation } from './declaration/validate.ts';
export { toRefusals, type Finding, type FindingCode } from './declaration/validation/findings.ts';
export {
  findCommonLayout,
  verify,
  type CommonLayout,
  type Verification,
  type VerifyOptions,
} from './declaration/verify.ts';
export { withhold, type Refusal, type Withholding } from './declaration/withhold.ts';
export { diff, type DiffOptions } from './diff/diff.ts';
export type { Change, ChangeKind, Diff, Rule } from './diff/types.ts';
export { surveyFleet, type FleetOptions } from './fleet/survey.ts';
export type { Fleet, FleetShape, Release, Survey } from './fleet/types.ts';
export { fetchSnapshot, type Fetched, type FetchOptions } from './remote/catalog/fetch.ts';
export type { Connection } from './remote/connection.ts';
export { post, type Posted, type PostOptions } from './remote/post/post.ts';
export type { Submission } from './remote/post/prepare.ts';
export { PostError, type PostResult } from './remote/post/result.ts';
export { discover, loadSource, type LoadedSource } from './sources/load.ts';
export { loadPair } from './sources/pair.ts';
export { readScheme } from './sources/scheme.ts';
export type { Scheme, SourceOptions } from './sources/types.ts';
export { addVector, type AddedVector, type AddOptions } from './vectors/add.ts';
export { checkVectors, type VectorOptions, type VectorResult } from './vectors/check.ts';
