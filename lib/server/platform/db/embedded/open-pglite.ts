import fs from 'node:fs';
import { type Extension, PGlite } from '@electric-sql/pglite';
import { syncPath } from '@/lib/server/platform/sync-path';
import { createIfMissing } from './create-database';

/** The corner of Emscripten's file system that PGlite's types leave out. */
interface NodeFileSystem {
  stream_ops: { fsync?: (stream: { nfd?: number; node: unknown }) => number };
  realPath(node: unknown): string;
  tryFSOperation(operation: () => void): void;
}

/** Emscripten's fsync does nothing unless the file system supplies one. */
const realFsync: Extension = {
  name: 'real-fsync',
  setup(_pglite, options: { preRun: ((module: { NODEFS: NodeFileSystem }) => void)[] }) {
    options.preRun.push(({ NODEFS }) => {
      NODEFS.stream_ops.fsync = (stream): number => {
        NODEFS.tryFSOperation(() => {
          if (stream.nfd === undefined) syncPath(NODEFS.realPath(stream.node));
          else fs.fdatasyncSync(stream.nfd);
        });
        return 0;
      };
    });
    return Promise.resolve({ emscriptenOpts: options });
  },
};

/** `-F` turns fsync off, and Emscripten ignores fdatasync, PostgreSQL's usual way to flush its log. */
const DURABLE_PARAMETERS = [
  ...PGlite.defaultStartParams.filter((parameter) => parameter !== '-F'),
  ...['fsync=on', 'wal_sync_method=fsync', 'TimeZone=UTC', 'log_min_messages=fatal'].flatMap((setting) => [
    '-c',
    setting,
  ]),
];

/** All of the buffers are resident from the start, and the system caches the same files anyway. */
const MEMORY_PARAMETERS = ['-c', 'shared_buffers=16MB', '-c', 'wal_buffers=2MB'];

/** Decisions wait while a table is analysed, so it is sampled in 6,000 rows and not 30,000. */
const UPKEEP_PARAMETERS = ['-c', 'default_statistics_target=20'];

/** Opens or creates the database in `folder`. `onLog` hears PostgreSQL's own log. */
export async function openPglite(folder: string, onLog: (line: string) => void): Promise<PGlite> {
  await createIfMissing(folder);
  return PGlite.create(folder, {
    startParams: [...DURABLE_PARAMETERS, ...MEMORY_PARAMETERS, ...UPKEEP_PARAMETERS],
    extensions: { realFsync },
    onStderr(line) {
      onLog(line);
      return false;
    },
  });
}
