import { LRUCache } from 'lru-cache';
import { isRisky } from '@/lib/engine/anomalies/log-entries';
import { RecentMap } from '@/lib/engine/anomalies/recent-map';
import type { Tally } from '@/lib/engine/anomalies/tally';
import type { Tool } from '@/lib/engine/model/config-types';
import { toMicros } from '@/lib/engine/model/units';
import { compileRegistry } from '@/lib/engine/tools/registry';
import type { PastCall } from './parse-call';

const RUN_MEMORY_BYTES = 6 * 1024 * 1024;
const REMEMBERED_NAMES = 2000;

/** Adds to past calls, given in time order, what a live decision would have known: the registry and the run so far. */
export function createObserver(tools: Tool[]): (tally: Tally, call: PastCall, keyId: string) => void {
  const findTool = compileRegistry(tools);
  const known = new LRUCache<string, { tool?: Tool }>({
    max: REMEMBERED_NAMES,
    memoMethod: (name) => ({ tool: findTool(name) }),
  });
  const lastTools = new RecentMap<string>(RUN_MEMORY_BYTES);
  return (tally, call, key_id) => {
    const { at, run_id, conversation_id, args_digest, output_digest, destinations } = call;
    const { tool } = known.memo(call.tool_name);
    const tool_name = tool?.tool_id ?? call.tool_name;
    const previous = run_id === null ? undefined : lastTools.get(run_id);
    if (run_id !== null) lastTools.set(run_id, tool_name);
    const from_tool = previous === tool_name ? null : (previous ?? null);
    const risky = isRisky({ egress: call.egress || tool?.egress, risk_tier: tool?.risk_tier });
    const registered = tool !== undefined;
    const observed = { at, key_id, tool_name, from_tool, run_id, conversation_id, args_digest, risky, registered };
    tally.addCall(
      tool?.local_only ? observed : { ...observed, destinations },
      Math.max(call.cost_micros, toMicros(tool?.cost_per_call_usd ?? 0)),
    );
    if (output_digest !== null) tally.addResult(observed, output_digest);
  };
}
