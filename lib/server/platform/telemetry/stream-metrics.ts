import { setTimeout as sleep } from 'node:timers/promises';
import { Gauge } from 'prom-client';
import type { StreamReading } from './observed';

const PATIENCE_MS = 2000;

const GAUGES = [
  ['sluice_stream_lag_entries', 'lag', 'Log entries that a stream has yet to pass'],
  ['sluice_stream_lag_seconds', 'lag_seconds', 'The age of the oldest entry that a stream has yet to pass'],
  ['sluice_stream_failures', 'failures', "A stream's failed attempts in a row"],
] as const;

/** Read from the database at each scrape, so every replica reports the same. Without it, the series are absent. */
export function measureStreams(readStreams: () => Promise<StreamReading[]>): void {
  let reading: Promise<StreamReading[]> | undefined;
  function read(): Promise<StreamReading[]> {
    reading ??= readStreams()
      .catch(() => [])
      .finally(() => (reading = undefined));
    return Promise.race([reading, sleep(PATIENCE_MS, [], { ref: false })]);
  }
  for (const [name, field, help] of GAUGES) {
    new Gauge({
      name,
      help,
      labelNames: ['workspace_id', 'stream_id', 'enabled'],
      async collect(): Promise<void> {
        const streams = await read();
        this.reset();
        for (const stream of streams) {
          const { workspace_id, id, enabled } = stream;
          this.set({ workspace_id, stream_id: id, enabled: String(enabled) }, stream[field]);
        }
      },
    });
  }
}
