import { ApiError } from '@/lib/contracts/errors';
import { LIMITS } from '@/lib/contracts/limits';

interface Share {
  running: number;
  /** Of what runs and waits. */
  size: number;
  waiting: (() => void)[];
}

/** Shares threads between workspaces. None may take the last thread from the others, and the least served goes first. */
export class FairShares {
  private readonly shares = new Map<string, Share>();
  private running = 0;
  private size = 0;

  constructor(private readonly threads: number) {}

  async run<Result>(workspaceId: string, size: number, work: () => Promise<Result>): Promise<Result> {
    const share = this.shares.get(workspaceId) ?? { running: 0, size: 0, waiting: [] };
    this.assertRoom(share, size);
    this.shares.set(workspaceId, share);
    share.size += size;
    this.size += size;
    await new Promise<void>((start) => {
      share.waiting.push(start);
      this.startNext();
    });
    try {
      return await work();
    } finally {
      share.size -= size;
      this.size -= size;
      share.running -= 1;
      this.running -= 1;
      // Going to the back makes workspaces with equal shares take turns.
      this.shares.delete(workspaceId);
      if (share.running + share.waiting.length > 0) this.shares.set(workspaceId, share);
      this.startNext();
    }
  }

  /** A workspace with nothing waiting is always let in, so that noisy ones cannot shut it out. */
  private assertRoom(share: Share, size: number): void {
    if (share.waiting.length === 0) return;
    if (share.size + size > LIMITS.workspaceReadingBytes)
      throw new ApiError('rate_limited', 'Too much input of this workspace is waiting to be read. Try again shortly.');
    if (this.size + size > LIMITS.serverReadingBytes)
      throw new ApiError('unavailable', 'Sluice is overloaded. Nothing was decided; try again shortly.');
  }

  private startNext(): void {
    if (this.running >= this.threads) return;
    let next: Share | undefined;
    for (const share of this.shares.values())
      if (share.waiting.length > 0 && share.running < (next?.running ?? this.threads - 1)) next = share;
    if (!next) return;
    next.running += 1;
    this.running += 1;
    next.waiting.shift()?.();
  }
}
