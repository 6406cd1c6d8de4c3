import { ApiError } from '@/lib/contracts/errors';
import {
  type ConfigSource,
  DEFAULT_SETTINGS,
  type Key,
  type KeyOptions,
  type Tool,
  type ToolSpec,
} from '@/lib/engine/model/config-types';
import type { Rule, RuleSpec } from '@/lib/engine/model/rule-types';
import { query, type Queryable } from './sql';

type Stored<Row> = { [Field in keyof Row]-?: undefined extends Row[Field] ? Row[Field] | null : Row[Field] };

interface StoredMember {
  id: string;
  names: string[];
  groups: string[];
}

interface StoredConfig extends Stored<
  Pick<ConfigSource, 'registry_version' | 'settings' | 'break_glass' | 'policies' | 'freezes'>
> {
  rules: (Pick<Rule, 'id' | 'policy_id'> & { spec: RuleSpec })[];
  tools: (Stored<Pick<Tool, 'id' | 'tool_id' | 'enabled' | 'schema_hash'>> & { spec: Omit<ToolSpec, 'tool_id'> })[];
  keys: (Stored<Omit<Key, keyof KeyOptions | 'revoked' | 'groups' | 'member_id'>> & {
    revoked: boolean;
    options: KeyOptions & { member_id?: string };
  })[];
  members: StoredMember[];
}

const rowsOf = (table: string, columns: string, condition = 'true'): string =>
  `(SELECT coalesce(json_agg(item ORDER BY id), '[]') FROM (SELECT ${columns} FROM ${table} WHERE workspace_id = $1 AND ${condition}) item)`;

/** One statement, so that it is one snapshot. */
const SELECT_CONFIG = `
  SELECT json_build_object(
    'registry_version', registry_version, 'settings', settings, 'break_glass', break_glass,
    'policies', ${rowsOf('policies', 'id, name, is_default, default_verdict, shadow_mode, inherit_default')},
    'rules', ${rowsOf('rules', 'id, policy_id, spec', '$2::boolean')},
    'tools', ${rowsOf('tools', 'id, tool_id, enabled, schema_hash, spec')},
    'freezes', ${rowsOf('freezes', 'id, target, target_id, reason')},
    'members', (
      SELECT coalesce(json_agg(json_build_object(
        'id', m.id, 'groups', m.groups,
        'names', array_remove(ARRAY[m.id, m.email, m.user_id, s.user_name, s.email], NULL))), '[]')
      FROM memberships m LEFT JOIN scim_users s USING (workspace_id, id) WHERE workspace_id = $1),
    'keys', ${rowsOf(
      'agent_keys',
      'id, name, scopes, policy_id, mode, options, revoked_at IS NOT NULL AS revoked, floor(extract(epoch FROM expires_at) * 1000) AS expires_at',
    )}
  )::text AS config FROM workspaces WHERE id = $1`;

/** A key that is tied to a member may still bear a name that they have since lost. */
function namesByMember(members: StoredMember[], keys: StoredConfig['keys']): Record<string, string[]> {
  const names = new Map(members.map(({ id, names }) => [id, new Set(names)]));
  for (const { revoked, options } of keys)
    if (!revoked && options.user_id) names.get(options.member_id ?? '')?.add(options.user_id.trim().toLowerCase());
  return Object.fromEntries([...names].map(([id, all]) => [id, [...all]]));
}

/** A caller that knows the rules, which can be most of it, need not have them read. */
export async function loadConfigSource(db: Queryable, workspaceId: string, rules?: Rule[]): Promise<ConfigSource> {
  const [row] = await query<{ config: string }>(db, SELECT_CONFIG, [workspaceId, !rules]);
  if (!row) throw new ApiError('not_found', 'This workspace no longer exists.');
  const { members, ...stored } = JSON.parse(row.config) as StoredConfig;
  const member_names = namesByMember(members, stored.keys);
  const aliasesOf = (name: string): string[] =>
    Object.values(member_names)
      .filter((names) => names.includes(name.toLowerCase()))
      .flat();
  const grouped = members.filter(({ groups }) => groups.length > 0);
  const groupsOf = new Map(grouped.flatMap(({ names, groups }) => names.map((name) => [name, groups])));
  return {
    ...stored,
    workspace_id: workspaceId,
    settings: { ...DEFAULT_SETTINGS, ...stored.settings },
    member_names,
    freezes: stored.freezes.map((freeze) =>
      freeze.target === 'user' ? { ...freeze, aliases: aliasesOf(freeze.target_id) } : freeze,
    ),
    break_glass: stored.break_glass ?? undefined,
    rules: rules ?? stored.rules.map(({ spec, ...ids }) => ({ ...spec, ...ids })),
    tools: stored.tools.map(({ spec, schema_hash, ...tool }) => ({
      ...spec,
      ...tool,
      schema_hash: schema_hash ?? undefined,
    })),
    keys: stored.keys.map(({ options, policy_id, expires_at, ...key }) => ({
      ...options,
      ...key,
      policy_id: policy_id ?? undefined,
      expires_at: expires_at ?? undefined,
      groups: groupsOf
        .get(options.member_id ?? options.user_id?.toLowerCase() ?? '')
        ?.map((name) => name.toLowerCase()),
    })),
  };
}
