import { setTimeout as sleep } from 'node:timers/promises';
import { MessageChannel, type MessagePort, Worker } from 'node:worker_threads';
import type { Background } from '@/lib/server/decision/runtime';
import type { Incoming, Reply } from '@/lib/server/platform/http/message';
import type { Logger } from '@/lib/server/platform/logger';
import { forwardRequest } from './forward-request';
import { connectPeer, type Peer, PeerGone } from './peer';
import type { BackgroundData, BackgroundSide, ServingSide } from './sides';

const RESTART_DELAY_MS = 1000;
const YOUNG_GENERATION_MB = 12;

/** Runs the followers and bulk work on a thread of their own, and starts it again when it crashes. */
export class BackgroundThread implements Background {
  private peer!: Peer<BackgroundSide>;
  private worker?: Worker;
  private isStopping = false;
  private readonly running: Promise<void>;

  constructor(
    private readonly data: Omit<BackgroundData, 'port'>,
    private readonly servingSide: ServingSide,
    private readonly logger: Logger,
  ) {
    this.running = this.keepRunning();
  }

  async catchUp(workspaceId: string): Promise<boolean> {
    try {
      await this.peer('catchUp', workspaceId);
      return true;
    } catch (error) {
      if (error instanceof PeerGone) return false;
      throw error;
    }
  }

  handle(request: Incoming): Promise<Reply> {
    return forwardRequest(request, (port) => this.peer('serve', port), this.logger);
  }

  /** Ends the jobs. Requests are served until `close`. */
  async stop(): Promise<void> {
    this.isStopping = true;
    // A thread that has died has nothing to stop.
    await this.peer('stop').catch(() => undefined);
  }

  async close(): Promise<void> {
    await this.stop();
    await this.peer('close').catch(() => undefined);
    await this.worker?.terminate();
    await this.running;
  }

  private async keepRunning(): Promise<void> {
    for (let delayMs = 0; !this.isStopping; delayMs = RESTART_DELAY_MS) {
      // Calls wait in the port for the thread to start.
      const { port1, port2 } = new MessageChannel();
      this.peer = connectPeer(port1, this.servingSide, this.logger);
      await sleep(delayMs);
      await this.run(port2);
      port1.close();
    }
  }

  private run(port: MessagePort): Promise<void> {
    this.worker = new Worker(new URL('./background-worker.js', import.meta.url), {
      workerData: { ...this.data, port } satisfies BackgroundData,
      transferList: [port],
      resourceLimits: { maxYoungGenerationSizeMb: YOUNG_GENERATION_MB },
    });
    this.worker.on('error', (err) => this.logger.error({ err }, 'the background thread crashed'));
    return new Promise((resolve) => this.worker?.once('exit', () => resolve()));
  }
}
