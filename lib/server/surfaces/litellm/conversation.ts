// LiteLLM gives each request an id, and a conversation none. These carryovers tie its requests into a run.
import type { CallContext } from '@/lib/contracts/decisions';
import { DAY_MS, HOUR_MS } from '@/lib/engine/model/units';
import { carryoverKey, readCarryovers, writeCarryovers } from '@/lib/server/decision/carryovers/carryovers';
import type { Agent } from '@/lib/server/decision/gateway/agent';
import { callerOf, type Scan } from './scan';

const RUN_LIFE_MS = 7 * DAY_MS;
/** Providers' own ids are random and at least this long; `call_0` is not. */
const UNIQUE_ID_LENGTH = 20;

/** What the scan of a request leaves for that of its reply, which has no messages. */
export interface Turn {
  run_id: string;
  /** A keyed hash of the conversation's first words. */
  opening: string;
  model?: string;
}

export interface Delivery {
  run_id: string;
  decision_id: string;
}

export class Conversation {
  readonly caller: CallContext;
  private readonly owner: string;

  constructor(
    readonly agent: Agent,
    private readonly scan: Scan,
  ) {
    this.caller = callerOf(scan);
    this.owner = JSON.stringify([scan.request_data?.user_api_key_hash, this.caller.user_id, this.caller.run_id]);
  }

  async turn(): Promise<Turn | undefined> {
    const { litellm_call_id: id } = this.scan;
    return id ? (await this.read<Turn>([['turn', id]]))[0] : undefined;
  }

  keepTurn(turn: Turn): Promise<void> {
    return this.write([[['turn', this.scan.litellm_call_id ?? ''], turn]], HOUR_MS);
  }

  deliveries(opening: string, callIds: string[]): Promise<(Delivery | undefined)[]> {
    return this.read(callIds.map((id) => callLink(opening, id)));
  }

  keepDeliveries({ run_id, opening }: Turn, decisions: [callId: string, decisionId: string][]): Promise<void> {
    return this.write(decisions.map(([id, decision_id]) => [callLink(opening, id), { run_id, decision_id }]));
  }

  /** An approval belongs to a run, and a request that is sent again may have no call to show which. */
  async heldRun(opening: string): Promise<string | undefined> {
    return (await this.read<string>([['held', opening]]))[0];
  }

  keepHeldRun({ run_id, opening }: Turn): Promise<void> {
    return this.write([[['held', opening], run_id]], DAY_MS);
  }

  forgetHeldRun({ opening }: Turn): Promise<void> {
    return this.write([[['held', opening], '']], 0);
  }

  /** The marks of the messages that provenance has read. */
  async seen(runId: string): Promise<Set<string>> {
    return new Set((await this.read<string[]>([['seen', runId]]))[0]);
  }

  keepSeen(runId: string, marks: string[]): Promise<void> {
    return this.write([[['seen', runId], marks]]);
  }

  private keyOf(link: string[]): string {
    return carryoverKey(this.agent, 'litellm', this.owner, ...link);
  }

  private async read<T>(links: string[][]): Promise<(T | undefined)[]> {
    const values = await readCarryovers(
      this.agent,
      links.map((link) => this.keyOf(link)),
    );
    return values.map((value) => (value === undefined ? undefined : (JSON.parse(value) as T)));
  }

  private write(entries: [link: string[], value: unknown][], lifeMs = RUN_LIFE_MS): Promise<void> {
    const expiresAt = lifeMs && Date.now() + lifeMs;
    return writeCarryovers(
      this.agent,
      entries.map(([link, value]) => ({ key: this.keyOf(link), value: JSON.stringify(value), expiresAt })),
    );
  }
}

const callLink = (opening: string, id: string): string[] => ['call', id, id.length < UNIQUE_ID_LENGTH ? opening : ''];
