import { ApiError } from '@/lib/contracts/errors';
import { RULE_LIMITS } from '@/lib/contracts/rules';
import type { ConfigChange } from '@/lib/engine/model/entries';
import { lines, query } from '@/lib/server/decision/ledger/sql';
import { groupBy } from '@/lib/server/platform/group-by';
import type { Edit } from './edit';
import { recordChanges } from './record-change';
import type { PlacedRule } from './rules';

const DELETE = `DELETE FROM rules WHERE workspace_id = $1 AND id = ANY(string_to_array($2, E'\\n'))`;

const INSERT = `
  INSERT INTO rules (workspace_id, id, policy_id, spec)
  SELECT $1, id, policy_id, spec::jsonb
  FROM unnest(string_to_array($2, E'\\n'), string_to_array($3, E'\\n'), string_to_array($4, E'\\n')) AS rule(id, policy_id, spec)`;
const OR_REPLACE = `
  ON CONFLICT (workspace_id, id) DO UPDATE SET policy_id = excluded.policy_id, spec = excluded.spec, updated_at = now()`;

function columnsOf(changes: ConfigChange[]): string[] {
  const rules = changes.map(({ after }) => after as PlacedRule);
  const specs = rules.map((rule) => JSON.stringify({ ...rule, policy_id: undefined }));
  return [changes.map(({ resource_id }) => resource_id), rules.map(({ policy_id }) => policy_id), specs].map(lines);
}

function policiesOf({ before, after }: ConfigChange): string[] {
  return [...new Set([before, after].flatMap((rule) => (rule as PlacedRule | undefined)?.policy_id ?? []))];
}

/** Makes changes to rules that have been validated, at most one to each, in a few statements however many they are. */
export async function saveRules(edit: Edit, changes: ConfigChange[]): Promise<ConfigChange[]> {
  const { tx, workspaceId: workspace_id } = edit;
  const byAction = groupBy(changes, ({ action }) => action);
  const [deleted, updated, created] = ['delete', 'update', 'create'].map((action) => byAction.get(action));
  if (deleted) await query(tx, DELETE, [workspace_id, lines(deleted.map(({ resource_id }) => resource_id))]);
  if (updated) await query(tx, INSERT + OR_REPLACE, [workspace_id, ...columnsOf(updated)]);
  if (created) {
    if ((await tx.rule.count({ where: { workspace_id } })) + created.length > RULE_LIMITS.rules)
      throw new ApiError(
        'unprocessable',
        `A workspace holds at most ${RULE_LIMITS.rules} rules. Delete or merge some first.`,
      );
    await query(tx, INSERT, [workspace_id, ...columnsOf(created)]);
  }
  const touched = changes.map(policiesOf);
  for (const id of new Set(touched.flat()))
    await recordChanges(
      edit,
      id,
      changes.filter((_, at) => touched[at]?.includes(id)),
    );
  return changes;
}
