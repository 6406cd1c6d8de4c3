import { parentPort, workerData } from 'node:worker_threads';
import type { FromWorker, ToWorker } from './messages';
import { openPglite } from './open-pglite';
import { Sessions } from './sessions';

function send(message: FromWorker): void {
  parentPort?.postMessage(message);
}

/** PGlite carries on after a crash of PostgreSQL, in an unknown state. Ending the thread forces recovery. */
function stopOnCrash(line: string): void {
  const failure = /\b(?:PANIC|FATAL): +(.*)/.exec(line)?.[1] ?? /^Aborted\(.*/.exec(line)?.[0];
  if (failure === undefined) return;
  send({ failure });
  process.exit(1);
}

const pglite = await openPglite(workerData as string, stopOnCrash);

function execute(bytes: Uint8Array): Buffer {
  const chunks: Buffer[] = [];
  // It runs to its end before it returns; the promise only covers browser storage.
  pglite
    .execProtocolRawStream(bytes, { syncToFs: false, onRawData: (chunk) => chunks.push(Buffer.from(chunk)) })
    .catch((error: unknown) => {
      stopOnCrash(`FATAL: ${String(error)}`);
    });
  return Buffer.concat(chunks);
}

const sessions = new Sessions(execute);
parentPort?.on('message', (message: ToWorker) => {
  if (message === 'close') void pglite.close().finally(() => process.exit(0));
  else sessions.accept(message);
});
send('ready');
