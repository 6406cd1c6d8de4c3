import { LRUCache } from 'lru-cache';
import type { CallContext, Decision } from '@/lib/contracts/decisions';
import type { Config } from '@/lib/engine/config/config';
import { decide } from '@/lib/engine/decide';
import { inspect } from '@/lib/engine/inspect';
import type { Surface } from '@/lib/engine/model/rule-types';
import { DAY_MS } from '@/lib/engine/model/units';
import { redactAndCut } from '@/lib/engine/redaction/redact';
import { makePayload, type Payload } from '@/lib/server/decision/ledger/payloads';
import type { Moment } from '@/lib/server/decision/ledger/task';
import type { Keyring } from '@/lib/server/platform/secrets/keyring';
import { activeKey, type Agent } from './agent';
import { toDecision } from './answer';
import { readCallOrFlaw } from './read-call';

export interface Offer {
  name: string;
  /** The provider runs it, so this is the only verdict it will get, and a hold is a denial. */
  provider_run?: boolean;
  destination?: string;
}

const MAX_DEFINITION_CHARS = 65_536;
/** Bounds how late an exception's expiry is noticed here. The call itself is always judged afresh. */
const REMEMBERED_MS = 60_000;

/** Agents offer the same tools on every turn, so a verdict is remembered, and logged, once per configuration. */
const verdicts = new WeakMap<
  Config,
  LRUCache<string, { decision: Decision; at: number; loggedAt: number; runs: Set<string | undefined> }>
>();
const MAX_REMEMBERED = { offers: 5000, runs: 100 };

/** What the log keeps of a tool that is not registered, so that it can be registered from there. */
export function definitionOf(
  keyring: Keyring,
  workspaceId: string,
  { description, input_schema }: { description?: string; input_schema?: unknown },
): Payload {
  const fits = (JSON.stringify(input_schema) ?? '').length <= MAX_DEFINITION_CHARS;
  return makePayload(keyring, workspaceId, 'definition', {
    description: description && redactAndCut(description, 4000),
    input_schema: fits ? input_schema : undefined,
  });
}

function judgeOffer(
  agent: Agent,
  moment: Moment,
  offer: Offer & { definition?: Payload },
  context: CallContext,
  surface: Surface,
  isNews: (decision: Decision) => boolean,
): Decision {
  const { runtime, workspaceId, hashing } = agent;
  const { config, state, seq, now } = moment;
  const { call, flaw } = readCallOrFlaw({ ...context, tool_name: offer.name, destination: offer.destination });
  const key = activeKey(config, agent.key.id, now);
  const facts = inspect(config, call, {
    key,
    surface,
    hashing,
    now,
    flaw,
    offeredBy: offer.provider_run ? 'provider' : 'client',
  });
  const judgement = decide(config, state, facts, seq, now);
  const decision = toDecision(workspaceId, facts, judgement);
  const { entry } = judgement;
  if (!isNews(decision)) return decision;
  const isDefined = entry.unknown_tool && !flaw;
  moment.append(entry, isDefined ? [offer.definition ?? definitionOf(runtime.keyring, workspaceId, {})] : []);
  return decision;
}

/**
 * Judges the tools offered to a model. `deny` means that no call of it can pass; any other verdict leaves the rest to the call.
 * Offers never count in sequences or budgets. A denial is logged once per run, and any other offer once a day per key.
 * `define` gives the definitions of the offers at some positions.
 */
export async function judgeOffers(
  agent: Agent,
  offers: readonly Offer[],
  context: CallContext,
  surface: Surface,
  define?: (positions: number[]) => Promise<Payload[]>,
): Promise<Decision[]> {
  const { ledger, key } = agent;
  const { run_id, user_id, tenant_id, agent_id, agent_version, model } = context;
  const asker = JSON.stringify([key.id, surface, user_id, tenant_id, agent_id, agent_version, model]);
  const identities = offers.map(
    ({ name, provider_run, destination }) => `${asker}${provider_run ? `p${destination}` : 'c'}\0${name}`,
  );

  // The run is no part of an identity, so the verdicts of a frozen one are never shared.
  const cacheFor = (config: Config): ReturnType<typeof verdicts.get> => {
    if (config.source.freezes.some(({ target, target_id }) => target === 'run' && target_id === run_id))
      return undefined;
    if (!verdicts.has(config))
      verdicts.set(config, new LRUCache({ maxSize: MAX_REMEMBERED.offers, sizeCalculation: () => 1 }));
    return verdicts.get(config);
  };
  const recall = (cache: ReturnType<typeof cacheFor>, index: number, now: number): Decision | undefined => {
    const known = cache?.get(identities[index] as string);
    const isCurrent = known && now - known.at < REMEMBERED_MS && !offers[index]?.provider_run;
    return isCurrent && (known.decision.verdict !== 'deny' || known.runs.has(run_id)) ? known.decision : undefined;
  };

  const { recalled, config } = await ledger.submit({
    run({ config, now }) {
      activeKey(config, key.id, now);
      const cache = cacheFor(config);
      return { recalled: offers.map((_, index) => recall(cache, index, now)), config };
    },
  });
  if (recalled.every((decision) => decision !== undefined)) return recalled;

  const unknown = offers.flatMap(({ name }, index) => (recalled[index] || config.findTool(name) ? [] : index));
  const defined = unknown.length > 0 ? await define?.(unknown) : undefined;
  const definitions = new Map(unknown.map((index, nth) => [index, defined?.[nth]]));
  const judgeAnew = async (index: number): Promise<Decision> => {
    const offer = { ...(offers[index] as Offer), definition: definitions.get(index) };
    const identity = identities[index] as string;
    const { decision, config, now, loggedAt } = await ledger.submit({
      run(moment) {
        const known = cacheFor(moment.config)?.get(identity);
        const mattersPerRun = (verdict: string): boolean => verdict === 'deny' || offer.provider_run === true;
        const isNews = ({ verdict }: Decision): boolean =>
          known?.decision.verdict !== verdict ||
          moment.now - known.loggedAt >= DAY_MS ||
          (mattersPerRun(verdict) && !known.runs.has(run_id));
        const fresh = judgeOffer(agent, moment, offer, context, surface, isNews);
        const { decision, loggedAt } = known && !isNews(fresh) ? known : { decision: fresh, loggedAt: moment.now };
        return { decision, loggedAt, config: moment.config, now: moment.now };
      },
    });
    const runs = cacheFor(config)?.get(identity)?.runs ?? new Set();
    if (runs.size >= MAX_REMEMBERED.runs) runs.clear();
    cacheFor(config)?.set(identity, { decision, at: now, loggedAt, runs: runs.add(run_id) });
    return decision;
  };
  return Promise.all(recalled.map((decision, index) => decision ?? judgeAnew(index)));
}
