import './setup/require-node.js';
import { ensureBuilt } from './setup/build.js';
import { fail, run, tool } from './setup/run.js';

await ensureBuilt([]).catch(fail);
await run(tool('tsx/dist/cli.mjs', 'bench/main.ts', ...process.argv.slice(2)), { live: true }).catch(fail);
