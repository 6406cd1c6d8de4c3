import path from 'node:path';
import { build } from 'esbuild';

/**
 * Compiles the command line and the server into `outdir`, which must lie inside the project.
 * @param {string} outdir
 * @returns {Promise<void>}
 */
export async function bundleServer(outdir) {
  await build({
    absWorkingDir: path.join(import.meta.dirname, '..'),
    entryPoints: { sluice: 'lib/cli/main.ts', 'embedded-worker': 'lib/server/db/embedded/worker.ts' },
    outdir,
    bundle: true,
    // Each command loads only its own chunks.
    splitting: true,
    packages: 'external',
    platform: 'node',
    format: 'esm',
    target: 'node20.19',
    sourcemap: true,
    sourcesContent: false,
    logLevel: 'silent',
  });
}
