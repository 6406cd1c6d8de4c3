import { type ConfigSource, DEFAULT_SETTINGS } from '@/lib/engine/model/config-types';
import type { Call } from '@/lib/engine/checks/facts';
import type { Rule } from '@/lib/engine/model/rule-types';
import { type CallOptions, createSimulation } from '@/lib/engine/simulation';
import { throwawayHashing } from '@/lib/server/decision/gateway/hashing';

export const POLICY = {
  id: 'default',
  name: 'Default',
  is_default: true,
  default_verdict: 'allow',
  shadow_mode: false,
  inherit_default: true,
} as const;

/** The engine alone, with rules that deny unless they say otherwise, named r0, r1 and so on. */
export function engineWith(rules: Partial<Rule>[], rest: Partial<ConfigSource> = {}) {
  const defaults = { policy_id: POLICY.id, verdict: 'deny', enabled: true, shadow_mode: false } as const;
  const simulation = createSimulation(
    {
      workspace_id: 'ws_00000000000000',
      registry_version: 0,
      settings: { ...DEFAULT_SETTINGS, unknown_tools: 'allow' },
      policies: [POLICY],
      rules: rules.map((rule, index) => ({
        ...defaults,
        id: `r${index}`,
        label: `Rule ${index}`,
        priority: index,
        ...rule,
      })),
      tools: [],
      keys: [],
      freezes: [],
      ...rest,
    },
    throwawayHashing,
  );
  const judge = (
    tool_name: string,
    args?: unknown,
    { at = 0, keyId, surface, ...call }: Partial<Call & CallOptions> = {},
  ) => simulation.evaluate({ tool_name, arguments: args, ...call }, { at, keyId, surface });
  return { ...simulation, judge, verdict: (...call: Parameters<typeof judge>) => judge(...call).entry.verdict };
}
