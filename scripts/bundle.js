import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { build, context } from 'esbuild';
import { root, run, tool } from './setup/run.js';

/** @type {import('esbuild').BuildOptions} */
const COMMON = {
  absWorkingDir: path.join(import.meta.dirname, '..'),
  bundle: true,
  // Each command loads only its own chunks.
  splitting: true,
  packages: 'external',
  platform: 'node',
  format: 'esm',
  target: 'node20.19',
  logLevel: 'silent',
};

/** @type {import('esbuild').BuildOptions} */
export const WITH_LIBRARIES = {
  packages: 'bundle',
  mainFields: ['module', 'main'],
  // For the libraries that are written as CommonJS.
  banner: { js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);" },
  define: { __filename: 'import.meta.filename', __dirname: 'import.meta.dirname' },
};

/** @type {import('esbuild').BuildOptions} */
const SERVER = {
  ...COMMON,
  entryPoints: {
    sluice: 'lib/cli/bin.ts',
    'under-next': 'lib/cli/under-next.ts',
    'embedded-worker': 'lib/server/platform/db/embedded/worker.ts',
    'background-worker': 'lib/server/main/background/worker.ts',
    'server-worker': 'lib/server/main/serve/server-worker.ts',
    'works-worker': 'lib/server/main/works-worker.ts',
    'pages-worker': 'lib/server/main/serve/pages-worker.ts',
  },
  sourcemap: true,
  sourcesContent: false,
};

/**
 * Compiles the command line and the server into `outdir`, which must lie inside the project.
 * @param {string} outdir
 * @param {import('esbuild').BuildOptions} [options]
 * @returns {Promise<void>}
 */
export async function bundleServer(outdir, options) {
  await Promise.all([build({ ...SERVER, ...options, outdir }), bundleHook(outdir), addEmptyDatabase(outdir)]);
}

/**
 * Made once for each version of PGlite, in a process that gives its memory back.
 * @param {string} outdir
 * @returns {Promise<void>}
 */
async function addEmptyDatabase(outdir) {
  const manifest = fs.readFileSync(path.join(root, 'node_modules/@electric-sql/pglite/package.json'), 'utf8');
  const cached = path.join(root, '.cache', `empty-database-${JSON.parse(manifest).version}.jsonl`);
  for (const folder of [path.dirname(cached), outdir]) fs.mkdirSync(folder, { recursive: true });
  if (!fs.existsSync(cached)) {
    // Test projects build at the same time, and none may see half a file.
    const unfinished = `${cached}.${randomUUID()}`;
    await run([process.execPath, path.join(root, 'scripts', 'empty-database.js'), unfinished]);
    fs.renameSync(unfinished, cached);
  }
  fs.copyFileSync(cached, path.join(outdir, 'empty-database.jsonl'));
}

/**
 * The client's commands, with their libraries inside.
 * @param {string} outdir
 * @returns {Promise<string[]>} the files that went into them
 */
export async function bundleClient(outdir) {
  /** @type {import('esbuild').Plugin} */
  const clientCommands = {
    name: 'client-commands',
    setup: (builder) =>
      builder.onResolve({ filter: /^\.\/main$/ }, ({ importer, resolveDir }) =>
        path.basename(importer) === 'bin.ts' ? { path: path.join(resolveDir, 'client-main.ts') } : undefined,
      ),
  };
  const { metafile } = await build({
    ...COMMON,
    entryPoints: { sluice: 'lib/cli/bin.ts' },
    ...WITH_LIBRARIES,
    plugins: [clientCommands],
    metafile: true,
    outdir,
  });
  await bundleHook(outdir);
  return Object.keys(metafile.inputs);
}

/**
 * As CommonJS, which Node starts sooner than a module.
 * @param {string} outdir
 * @returns {Promise<void>}
 */
async function bundleHook(outdir) {
  const outfile = path.join(outdir, 'hook.cjs');
  await build({
    ...COMMON,
    entryPoints: ['lib/cli/hook/main.ts'],
    packages: 'bundle',
    splitting: false,
    format: 'cjs',
    outfile,
  });
}

/**
 * @param {string} outdir
 * @param {() => Promise<void>} onBuilt called after each build that succeeds
 * @returns {Promise<void>}
 */
export async function watchServer(outdir, onBuilt) {
  /** @type {import('esbuild').Plugin} */
  const notify = {
    name: 'notify',
    setup: (builder) => builder.onEnd(({ errors }) => (errors.length === 0 ? onBuilt() : undefined)),
  };
  await addEmptyDatabase(outdir);
  await (await context({ ...SERVER, outdir, logLevel: 'warning', plugins: [notify] })).watch();
}

/**
 * @param {string} outdir
 * @returns {Promise<void>}
 */
export async function bundleSdk(outdir) {
  await build({ ...COMMON, entryPoints: ['lib/sdk/index.ts', 'lib/sdk/adapters/langchain.ts'], outdir });
  await run(tool('typescript/bin/tsc', '--project', 'tsconfig.sdk.json', '--outDir', outdir));
}
