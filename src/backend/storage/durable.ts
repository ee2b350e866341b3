// PGlite turns fsync off, and its file layer has none. An acknowledged version must outlast a power cut.
import { fstatSync, fsyncSync } from 'node:fs';
import { PGlite } from '@electric-sql/pglite';
import { NodeFS } from '@electric-sql/pglite/nodefs';

interface Emscripten {
  NODEFS: { stream_ops: { fsync?(stream: { nfd?: number }): void } };
}

function addFsync(module: unknown): void {
  (module as Emscripten).NODEFS.stream_ops.fsync = ({ nfd }) => {
    // Windows can't flush a folder.
    if (nfd !== undefined && (process.platform !== 'win32' || fstatSync(nfd).isFile())) fsyncSync(nfd);
  };
}

class DurableFiles extends NodeFS {
  override init(...[embedded, options]: Parameters<NodeFS['init']>): ReturnType<NodeFS['init']> {
    return super.init(embedded, { ...options, preRun: [...(options.preRun ?? []), addFsync] });
  }
}

export function openDurably(cluster: string): Promise<PGlite> {
  return PGlite.create({
    fs: new DurableFiles(cluster),
    startParams: [...PGlite.defaultStartParams, '-c', 'fsync=on', '-c', 'wal_sync_method=fsync'],
  });
}
