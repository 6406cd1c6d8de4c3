import type { Config } from '../config/config';
import { KNOWN_HOSTS } from '../egress/known-hosts';
import { DAY_MS, HOUR_MS } from '../model/units';

/**
 * How long before a call the history lies that can still change its verdict, besides the call's own run.
 * What has no window and no run id to count under covers an hour.
 */
export function lookBackMs({ rules, source, dailySpend, trackers }: Config): number {
  const windows = rules.map(({ sequence, budget }) => {
    const { windowMs = 0, per } = sequence ?? budget?.meter ?? {};
    return budget && per === 'run' && windowMs === Infinity ? 0 : windowMs;
  });
  const hasDailyLimit =
    dailySpend !== undefined || source.tools.some((tool) => typeof tool.approval_policy === 'object');
  return Math.max(hasDailyLimit ? DAY_MS : HOUR_MS, trackers.get(KNOWN_HOSTS) ?? 0, ...windows);
}
