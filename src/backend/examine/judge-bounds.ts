/** What checking one body may take. */
export interface Bounds {
  heapMebibytes: number;
  seconds: number;
}

export const BOUNDS: Bounds = { heapMebibytes: 1024, seconds: 20 };

/** The exit code of a judge that has used up its time. */
export const OUT_OF_TIME = 124;
