import { counted } from '../describe/words';
import type { Per, RuleSpec } from '../model/rule-types';
import { toUsd } from '../model/units';
import { globFor } from '../values/glob-mistake';
import { LOOP_CALLS } from './retry-loops';
import { FLOORS } from './series';
import type { AnomalyKind, Fix } from './severity';

export interface FixSubject {
  kind: AnomalyKind;
  tool_name: string;
  run_id: string | null;
  conversation_id: string | null;
  /** Absent for imported calls whose key the workspace does not have. */
  key?: { id: string; name: string };
  /** The busiest usual hour of this tool and key: dollars for a burn spike, otherwise calls. */
  usual_peak: number;
  /** For a new destination: the host, and those that the workspace can be said to trust, unless they are too many to list. */
  hosts?: { novel: string; usual: string[] };
}

export interface DraftedFix {
  title: string;
  description: string;
  limit: number | null;
  rule: Pick<RuleSpec, 'label' | 'verdict'> & Partial<RuleSpec>;
}

/** A limit holds all week, so it has to leave room for the busiest usual hour. */
const HEADROOM = 1.5;
const LABEL_NAME_LENGTH = 120;

export function draftFix(subject: FixSubject, fix: Fix, limit?: number): DraftedFix {
  const { tool_name, key } = subject;
  const tool = tool_name.slice(0, LABEL_NAME_LENGTH).toWellFormed();
  const who = key ? `the key ${key.name}` : 'any key';
  const { title, description, amount = null, ...block } = terms(subject, fix, { tool, who }, limit);
  return {
    title,
    description,
    limit: amount,
    rule: { label: title, tool_name_glob: globFor(tool_name), only: key && { keys: [key.id] }, ...block },
  };
}

type Terms = { title: string; description: string; amount?: number } & Pick<
  RuleSpec,
  'verdict' | 'rate_limit' | 'cap_cost' | 'egress'
>;

function allowList(
  { novel, usual }: NonNullable<FixSubject['hosts']>,
  holds: boolean,
  tool: string,
  who: string,
): Terms {
  const [action, verdict] = holds
    ? (['Holds for approval', 'pending_approval'] as const)
    : (['Denies', 'deny'] as const);
  const [where, egress] =
    usual.length > 0
      ? [`anywhere but the ${counted(usual.length, 'host')} that this workspace used before ${novel}`, { allow: usual }]
      : [`to ${novel}, or to any host that this workspace has never reached`, { deny: [novel], new: true }];
  const description = `${action} a call of ${tool} by ${who} that goes ${where}.`;
  return { title: `Known hosts only for ${tool}`, description, verdict, egress };
}

function terms(subject: FixSubject, fix: Fix, { tool, who }: { tool: string; who: string }, limit?: number): Terms {
  if (fix === 'block_tool') {
    return { title: `Block ${tool}`, description: `Denies every call of ${tool} by ${who}.`, verdict: 'deny' };
  }
  if (subject.hosts) return allowList(subject.hosts, fix === 'review', tool, who);
  if (fix === 'review') {
    const description = `Holds every call of ${tool} by ${who} until a person approves it.`;
    return { title: `Review ${tool}`, description, verdict: 'pending_approval' };
  }
  const usual = subject.usual_peak * HEADROOM;
  if (subject.kind === 'burn_spike') {
    const max_usd = limit ?? Math.ceil(Math.max(toUsd(FLOORS.cost.warm), usual));
    return {
      title: `Cap the cost of ${tool}`,
      description: `Denies ${tool} once ${who} has spent $${max_usd} on it within an hour.`,
      verdict: 'deny',
      amount: max_usd,
      cap_cost: { max_usd, window_seconds: 3600, per: 'key' },
    };
  }
  const isLoop = subject.kind === 'retry_loop';
  const max_calls = Math.ceil(limit ?? (isLoop ? LOOP_CALLS - 1 : Math.max(FLOORS.calls.warm, usual)));
  const per: Per = !isLoop ? 'key' : subject.conversation_id ? 'conversation' : subject.run_id ? 'run' : 'key';
  const within = `${isLoop ? 'a minute' : 'an hour'}${per === 'key' ? '' : ` in one ${per}`}`;
  return {
    title: `Rate limit ${tool}`,
    description: `Denies ${tool} once ${who} has called it ${max_calls} times within ${within}.`,
    verdict: 'deny',
    amount: max_calls,
    rate_limit: { max_calls, window_seconds: isLoop ? 60 : 3600, per },
  };
}
