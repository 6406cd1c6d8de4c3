import { HIGH_RISK_TIERS, type Key, type Settings, type Tool } from '../model/config-types';
import type { Caller } from '../model/entries';
import { builtIn, type Finding } from '../model/finding';
import { compileGlob } from '../values/glob';
import { mayBeNewBuiltIn } from './built-ins';
import type { Scopes } from './scopes';

function approvalFinding({ tool_id, approval_policy = 'by_risk', risk_tier }: Tool): Finding | undefined {
  if (approval_policy === 'always')
    return builtIn(
      'approval_policy',
      'pending_approval',
      'Approval policy',
      `Every call of ${tool_id} needs approval.`,
    );
  if (approval_policy !== 'by_risk' || !risk_tier || !HIGH_RISK_TIERS.includes(risk_tier)) return undefined;
  return builtIn(
    'risk_tier',
    'pending_approval',
    'Risk tier',
    `${tool_id} is classed as ${risk_tier.replace('_', ' ')}.`,
  );
}

/** The registry's checks that depend only on the tool and the key. */
export function registryFindings(
  name: string,
  tool: Tool | undefined,
  { key, scopes }: { key: Key; scopes: Scopes },
  settings: Settings,
): Finding[] {
  const findings = [tool && approvalFinding(tool)];
  if (!tool && scopes.isCodingAgent && mayBeNewBuiltIn(name)) {
    const detail = `Sluice does not know ${name} yet. An Admin can register it under Tools.`;
    findings.push(builtIn('unknown_tool', 'pending_approval', 'Unknown tool', detail));
  } else if (!tool && settings.unknown_tools !== 'allow') {
    const detail = `${name} is not registered. A Developer can register it under Tools.`;
    findings.push(builtIn('unknown_tool', settings.unknown_tools, 'Unknown tool', detail));
  }
  if (tool?.enabled === false)
    findings.push(builtIn('tool_disabled', 'deny', 'Tool disabled', `${name} is switched off or waits for review.`));
  if (key.read_only && tool?.risk_tier !== 'read_only')
    findings.push(
      builtIn('read_only', 'deny', 'Read-only key', `The key may use only read-only tools, and ${name} is not one.`),
    );
  return findings.filter((finding) => finding !== undefined);
}

const AUDIENCES = [
  { list: 'allowed_tenants', field: 'tenant_id', globs: false },
  { list: 'allowed_teams', field: 'team', globs: false },
  { list: 'allowed_users', field: 'user_id', globs: false },
  { list: 'allowed_agent_versions', field: 'agent_version', globs: true },
  { list: 'allowed_models', field: 'model', globs: true },
] as const;

export type Audience = (caller: Caller, key: Key) => Finding | undefined;

/** A caller that does not say who it is, is on no list. Groups are the key's, so claiming a user brings none. */
export function compileAudience(tool: Tool): Audience | undefined {
  const checks = AUDIENCES.flatMap(({ list, field, globs }) => {
    const entries = tool[list] ?? [];
    const tests = entries.map((entry) => (globs ? compileGlob(entry) : (value: string) => value === entry));
    const detail = `The call's ${field} is missing or not among the tool's ${list}.`;
    return tests.length > 0
      ? { field, tests, finding: builtIn('caller_not_allowed', 'deny', 'Caller not allowed', detail) }
      : [];
  });
  if (checks.length === 0) return undefined;
  const teams = new Set(tool.allowed_teams?.map((team) => team.toLowerCase()));
  return (caller, { groups }) =>
    checks.find(({ field, tests }) => {
      if (field === 'team' && groups?.some((group) => teams.has(group))) return false;
      const value = caller[field];
      return value === undefined || !tests.some((test) => test(value));
    })?.finding;
}
