import { MessagePort } from 'node:worker_threads';
import { ApiError, type ErrorBody } from '@/lib/contracts/errors';
import { toApiError } from '@/lib/server/platform/http/to-api-error';
import type { Logger } from '@/lib/server/platform/logger';

type Method = (...args: never[]) => unknown;
type Methods<Side> = Record<keyof Side, Method>;
type Call = { id: number; name: string; args: never[] };
type Answer = { id: number; value?: unknown } & Partial<ErrorBody>;

/** Calls a method of the thread at the other end. Arguments and results are plain data, and a port is handed over. */
export type Peer<Theirs extends Methods<Theirs>> = <Name extends keyof Theirs & string>(
  name: Name,
  ...args: Parameters<Theirs[Name]>
) => Promise<Awaited<ReturnType<Theirs[Name]>>>;

export class PeerGone extends ApiError {
  constructor() {
    super('unavailable', 'The work on this request was interrupted. Check whether it took effect, then try again.');
  }
}

/** Offers `ours` on the port. Every failure crosses as an `ApiError`, and calls fail once the other end is gone. */
export function connectPeer<Theirs extends Methods<Theirs>>(
  port: MessagePort,
  ours: object,
  logger: Logger,
): Peer<Theirs> {
  const pending = new Map<number, { resolve(value: never): void; reject(error: ApiError): void }>();
  let lastId = 0;
  let isClosed = false;

  async function answer({ id, name, args }: Call): Promise<void> {
    try {
      port.postMessage({ id, value: await (Reflect.get(ours, name) as Method)(...args) });
    } catch (error) {
      port.postMessage({ id, ...toApiError({ logger }, error).toBody() });
    }
  }

  function settle({ id, value, error }: Answer): void {
    if (error) pending.get(id)?.reject(new ApiError(error.code, error.message, error.details));
    else pending.get(id)?.resolve(value as never);
    pending.delete(id);
  }

  port.on('message', (message: Call | Answer) => ('name' in message ? void answer(message) : settle(message)));
  port.on('close', () => {
    isClosed = true;
    for (const { reject } of pending.values()) reject(new PeerGone());
  });
  return (name, ...args) =>
    new Promise((resolve, reject) => {
      if (isClosed) return reject(new PeerGone());
      const ports = (args as unknown[]).filter((arg) => arg instanceof MessagePort);
      port.postMessage({ id: ++lastId, name, args }, ports);
      pending.set(lastId, { resolve, reject });
    });
}
