import type {
  Conditions,
  EgressSpec,
  OnLimit,
  Per,
  RuleSpec,
  SanitizeSpec,
  SequenceSpec,
  Surface,
} from '../model/rule-types';
import type { Verdict } from '../model/verdict';
import { describeArguments, describePath } from './clauses';
import { describeConditions } from './effects';
import { counted, listed, spanOf } from './words';

/** A rule that may still lack what has a default. */
type Described = Omit<RuleSpec, 'label' | 'priority' | 'enabled' | 'shadow_mode'> & Partial<RuleSpec>;

const ACTIONS: Record<Verdict, string> = {
  allow: 'Allow',
  audit: 'Audit',
  sanitize: 'Sanitize',
  pending_approval: 'Hold for approval',
  deny: 'Deny',
};
const NEW_DESTINATION = 'a destination that is new to this workspace';
const DETECTED = { secrets: 'secrets', payment: 'payment data', personal: 'personal data' } as const;

export const SURFACE_WORDS: Record<Surface, string> = {
  api: 'sent to the evaluate API',
  inbound: 'offered to a model',
  response: "in a model's response",
  mcp: 'through the MCP gateway',
};

function redacted({ detectors = [], paths = [], patterns = [] }: SanitizeSpec = {}): string {
  const parts = [...detectors.map((name) => DETECTED[name]), ...paths.map(describePath)];
  if (patterns.length > 0) parts.push(`matches of ${counted(patterns.length, 'pattern')}`);
  return listed(parts, 'and') || DETECTED.secrets;
}

function action({ verdict, sanitize, on_limit }: Described): string {
  if (on_limit?.action === 'clamp') return `Lower ${describePath(on_limit.path)} to ${on_limit.max} in`;
  if (on_limit?.action === 'defer') return 'Defer';
  if (verdict === 'pending_approval' && sanitize) return `Redact ${redacted(sanitize)} from, and hold for approval,`;
  return verdict === 'sanitize' ? `Redact ${redacted(sanitize)} from` : ACTIONS[verdict];
}

function egress({ allow = [], deny = [], new: isNew }: EgressSpec): string {
  if (deny.includes('*')) return 'it is egress';
  const allowed = listed(allow, 'and');
  const places = [
    deny.length > 0 && `to ${listed(deny, 'or')}`,
    isNew ? `to ${NEW_DESTINATION}${allowed && `, other than ${allowed}`}` : allowed && `anywhere but ${allowed}`,
  ];
  return `it goes ${places.filter(Boolean).join(', or ') || 'to a listed destination'}`;
}

const owner = (per: Per): string => (per === 'workspace' ? 'the workspace' : `one ${per}`);
const within = (seconds: number | undefined): string => (seconds ? ` within ${spanOf(seconds)}` : '');

/** What a rule or a step asks of a call's content. Empty if nothing. */
export function describeContent({ args_match, effects = [] }: Conditions): string {
  const parts = [
    describeArguments(args_match?.clauses ?? []),
    effects.length > 0 && `it ${describeConditions(effects)}`,
  ];
  return parts.filter(Boolean).join(', and ');
}

function describeSequence({ steps, window_seconds, per = 'key' }: SequenceSpec): string {
  const parts = steps.map((step) => {
    const { match, min_count = 1, egress } = step;
    const content = describeContent(step);
    const noun = egress ? 'egress call' : 'call';
    const calls = min_count > 1 ? `${counted(min_count, noun)} or more` : `${egress ? 'an' : 'a'} ${noun}`;
    const going = egress === 'new' ? ` going to ${NEW_DESTINATION}` : '';
    return (match === '*' ? calls : `${calls} to ${match}`) + going + (content && ` where ${content}`);
  });
  return `${parts.join(', then ')}, by ${owner(per)}${within(window_seconds)}`;
}

function block(rule: Described): string | undefined {
  const { rate_limit: rate, cap_cost: cost } = rule;
  if (rule.egress) return egress(rule.egress);
  if (rule.sequence) return `it completes this chain: ${describeSequence(rule.sequence)}`;
  if (rate)
    return `${owner(rate.per ?? 'key')} would pass ${counted(rate.max_calls, 'such call')}${within(rate.window_seconds)}`;
  if (cost) return `${owner(cost.per ?? 'run')} would spend over $${cost.max_usd}${within(cost.window_seconds)}`;
  if (rule.max_depth) return `its run would pass ${counted(rule.max_depth.turns, 'turn')}`;
  if (rule.provenance) return 'its target was planted by untrusted content';
  if (rule.after_reading)
    return `it is egress and its run has read ${listed(rule.after_reading.data_classes, 'or')} data`;
  return undefined;
}

function afterLimit(limit: OnLimit | undefined, rule: Described): string | undefined {
  if (limit?.action === 'read_only') return 'The run goes on with read-only tools.';
  if (limit?.action !== 'ask') return undefined;
  const more = rule.cap_cost
    ? `$${limit.allowance} more`
    : counted(limit.allowance, rule.max_depth ? 'more turn' : 'more call');
  return `Approving grants ${more}.`;
}

/** The rule in plain English. `keyName` turns a key's id into its name. */
export function describeRule(rule: Described, keyName: (id: string) => string = (id) => id): string {
  const globs = [rule.tool_name_glob ?? []].flat().filter((glob) => glob !== '');
  const callers = (keys: string[] = [], agents: string[] = []): string =>
    listed([...keys.map((id) => `key ${keyName(id)}`), ...agents.map((id) => `agent ${id}`)], 'or');
  const only = callers(rule.only?.keys, rule.only?.agents);
  const excepted = (rule.except ?? []).map(({ key_id, agent_id }) =>
    [key_id && `key ${keyName(key_id)}`, agent_id && `agent ${agent_id}`].filter(Boolean).join(' with '),
  );
  const conditions = [
    describeContent(rule),
    rule.verdict === 'allow' && rule.effects?.length && 'does nothing else',
    block(rule),
  ].filter(Boolean);
  const subject = [
    globs.length === 0 || globs.includes('*') ? 'any call' : `a call to ${listed(globs, 'or')}`,
    rule.surface && SURFACE_WORDS[rule.surface],
    only && `by ${only}`,
    conditions.length > 0 && `when ${conditions.join(', and ')}`,
  ];
  const unless = excepted.some(Boolean) ? `, except for ${listed(excepted.filter(Boolean), 'and')}` : '';
  return [
    `${action(rule)} ${subject.filter(Boolean).join(' ')}${unless}.`,
    afterLimit(rule.on_limit, rule),
    rule.shadow_mode && 'In shadow mode it only records.',
  ]
    .filter(Boolean)
    .join(' ');
}
