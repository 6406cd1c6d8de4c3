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

interface StoredConfig extends Stored<
  Pick<ConfigSource, 'registry_version' | 'settings' | 'break_glass' | 'policies' | 'freezes'>
> {
  rules: (Pick<Rule, 'id' | 'policy_id'> & { spec: RuleSpec })[];
  tools: (Stored<Pick<Tool, 'id' | 'tool_id' | 'enabled' | 'schema_hash'>> & { spec: Omit<ToolSpec, 'tool_id'> })[];
  keys: (Stored<Omit<Key, keyof KeyOptions | 'revoked' | 'groups' | 'member_id'>> & {
    revoked: boolean;
    options: KeyOptions & { member_id?: string };
  })[];
  /** Members who are in a group, with all that a key may call them. */
  grouped: { names: (string | null)[]; groups: string[] }[];
}

const rowsOf = (table: string, columns: string): string =>
  `(SELECT coalesce(json_agg(item ORDER BY id), '[]') FROM (SELECT ${columns} FROM ${table} WHERE workspace_id = $1) item)`;

/** One statement, so that it is one snapshot. */
const SELECT_CONFIG = `
  SELECT json_build_object(
    'registry_version', registry_version, 'settings', settings, 'break_glass', break_glass,
    'policies', ${rowsOf('policies', 'id, name, is_default, default_verdict, shadow_mode, inherit_default')},
    'rules', ${rowsOf('rules', 'id, policy_id, spec')},
    'tools', ${rowsOf('tools', 'id, tool_id, enabled, schema_hash, spec')},
    'freezes', ${rowsOf('freezes', 'id, target, target_id, reason')},
    'grouped', (
      SELECT coalesce(json_agg(json_build_object(
        'names', ARRAY[m.id, m.email, m.user_id, s.user_name, s.email], 'groups', m.groups)), '[]')
      FROM memberships m LEFT JOIN scim_users s USING (workspace_id, id) WHERE workspace_id = $1 AND m.groups <> '{}'),
    'keys', ${rowsOf(
      'agent_keys',
      'id, name, scopes, policy_id, mode, options, revoked_at IS NOT NULL AS revoked, floor(extract(epoch FROM expires_at) * 1000) AS expires_at',
    )}
  )::text AS config FROM workspaces WHERE id = $1`;

export async function loadConfigSource(db: Queryable, workspaceId: string): Promise<ConfigSource> {
  const [row] = await query<{ config: string }>(db, SELECT_CONFIG, [workspaceId]);
  if (!row) throw new ApiError('not_found', 'This workspace no longer exists.');
  const { grouped, ...stored } = JSON.parse(row.config) as StoredConfig;
  const groupsOf = new Map(grouped.flatMap(({ names, groups }) => names.map((name) => [name, groups])));
  return {
    ...stored,
    workspace_id: workspaceId,
    settings: { ...DEFAULT_SETTINGS, ...stored.settings },
    break_glass: stored.break_glass ?? undefined,
    rules: stored.rules.map(({ spec, ...ids }) => ({ ...spec, ...ids })),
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
