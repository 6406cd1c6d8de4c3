import { LONGEST_REMARK } from '@/lib/contracts/approvals';
import type { McpAdmission } from '@/lib/contracts/mcp-gateway';
import type { HoldStatus } from '@/lib/server/decision/gateway/hold';
import type { Caller } from '../upstream/caller';
import type { Gate } from './proxy';
import { Refusal } from './refusal';

const PROGRESS_EVERY_MS = 2000;
const REPLY_ARGUMENT = 'sluice_reply';

const ENDINGS: Partial<Record<HoldStatus['state'], string>> = {
  rejected: 'was rejected',
  used: 'was used by another call',
};

type Held = Extract<McpAdmission, { outcome: 'held' }>;

type Arguments = Record<string, unknown> | undefined;

/** A model can only call tools, so it answers an approver with one more argument, which is no part of the call. */
export function takeReply(given: Arguments): { args: Arguments; reply?: string } {
  if (!given || !(REPLY_ARGUMENT in given)) return { args: given };
  const { [REPLY_ARGUMENT]: reply, ...args } = given;
  return { args, reply: typeof reply === 'string' ? reply.trim() : undefined };
}

/** Gives the hold as it stands once the approver's question, if there is one, has been answered. */
export async function passReplyOn(gate: Gate, held: Held, reply: string | undefined): Promise<Held> {
  if (!reply || !held.question) return held;
  if (reply.length > LONGEST_REMARK)
    throw stillHeld(held, `Your answer was not passed on: it may have ${LONGEST_REMARK} characters.`);
  await gate.replyToApprover(held.approval_id, reply);
  return { ...held, question: undefined, reason: `${held.reason} The approver has your answer.` };
}

export function stillHeld({ approval_id, reason, question }: Held, note = ''): Refusal {
  const message = `This call has not run: it is held for approval ${approval_id}. ${reason} ${note}`.trim();
  const advice = question
    ? `The approver asks: ${question}\nTo answer, send the same call again with your answer in one more argument, "${REPLY_ARGUMENT}".`
    : 'Send the same call again, with the same arguments, and it will run once it is approved.';
  return new Refusal(`${message} ${advice}`, { outcome: 'held', approval_id, question });
}

export function refusalFor(held: Held, { state, question, comment }: HoldStatus): Refusal {
  const { approval_id } = held;
  if (state === 'pending') return stillHeld(held);
  if (state === 'needs_clarification') return stillHeld({ ...held, question });
  const ending = ENDINGS[state] ?? 'expired';
  const message = `Sluice denied this call: approval ${approval_id} ${ending}.${comment ? ` The approver wrote: ${comment}` : ''}`;
  return new Refusal(message, { outcome: 'denied', approval_id, state, comment });
}

/** Waits in short stretches, and tells the client of each, which keeps it from giving up. */
export class Waiting {
  private ticks = 0;

  constructor(
    private readonly gate: Gate,
    private readonly caller: Caller,
  ) {}

  async wait(id: string, seconds: number): Promise<HoldStatus> {
    const { progress, signal } = this.caller;
    const until = Date.now() + seconds * 1000;
    while (Date.now() < until && !signal.aborted) {
      progress?.({ progress: this.ticks++, message: `Waiting for approval ${id}` });
      const status = await this.gate.waitForApproval(id, Math.min(PROGRESS_EVERY_MS, until - Date.now()), signal);
      if (status.state !== 'pending' || status.isLast) return status;
    }
    return { id, state: 'pending' };
  }

  /** The caller to go on with. Progress may only rise, so the server's own continues from where the waiting ended. */
  resumed(): Caller {
    const { caller, ticks } = this;
    const { progress } = caller;
    if (!progress || ticks === 0) return caller;
    return {
      ...caller,
      progress: (next) =>
        progress({ ...next, progress: next.progress + ticks, total: next.total && next.total + ticks }),
    };
  }
}
