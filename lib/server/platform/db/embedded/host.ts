import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { Worker } from 'node:worker_threads';
import { lockFolder } from '@/lib/server/platform/folder-lock';
import type { Logger } from '@/lib/server/platform/logger';
import { OperatorError } from '@/lib/server/platform/operator-error';
import type { Connection, FromWorker, ToWorker } from './messages';

const RESTART_DELAY_MS = 1000;
/** The thread only passes bytes along. */
const YOUNG_GENERATION_MB = 3;

export const embeddedFolder = (dataDir: string): string => path.join(dataDir, 'database');

/** Runs PGlite on its own thread, and starts it again when it crashes, as it does on a full disk. */
class EmbeddedHost {
  /** Set while the database accepts queries. */
  private worker?: Worker;
  private closing = false;
  private stopped: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly folder: string,
    private readonly logger: Logger,
    private readonly unlock: () => void,
  ) {}

  start(): Promise<void> {
    const worker = new Worker(new URL('./embedded-worker.js', import.meta.url), {
      workerData: this.folder,
      resourceLimits: { maxYoungGenerationSizeMb: YOUNG_GENERATION_MB },
    });
    this.stopped = new Promise((resolve) => worker.once('exit', resolve));
    let failure = 'its thread ended';
    return new Promise((resolve, reject) => {
      worker.on('message', (message: FromWorker) => {
        if (message === 'ready') {
          this.worker = worker;
          if (this.closing) this.post('close');
          resolve();
        } else failure = message.failure;
      });
      worker.on('error', (error: Error) => (failure = error.message));
      worker.on('exit', () => {
        const error = new OperatorError(`The embedded database in ${this.folder} stopped: ${failure}`);
        if (this.worker === worker) this.restart(error);
        else reject(error);
      });
    });
  }

  connect(connection: Connection): void {
    if (this.worker) this.worker.postMessage(connection, [connection.port]);
    else connection.port.close();
  }

  async close(): Promise<void> {
    this.closing = true;
    this.post('close');
    await this.stopped;
    this.unlock();
  }

  private post(message: ToWorker): void {
    this.worker?.postMessage(message);
  }

  private restart(err: unknown): void {
    this.worker = undefined;
    if (this.closing) return;
    this.logger.error({ err }, 'restarting the embedded database');
    setTimeout(() => {
      if (this.closing) return;
      this.start().catch((error: unknown) => {
        this.restart(error);
      });
    }, RESTART_DELAY_MS).unref();
  }
}

export async function openEmbeddedHost(dataDir: string, logger: Logger): Promise<EmbeddedHost> {
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  const lock = await lockFolder(path.join(dataDir, 'lock'), { waitMs: 2000 });
  if ('heldBy' in lock) {
    throw new OperatorError(
      `Another Sluice (process ${lock.heldBy}) is using ${dataDir}. Stop it first: the embedded database serves one process at a time.`,
    );
  }
  const host = new EmbeddedHost(embeddedFolder(dataDir), logger, lock.release);
  await host.start().catch((error: unknown) => {
    lock.release();
    throw error;
  });
  return host;
}
