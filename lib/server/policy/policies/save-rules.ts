import { ApiError } from '@/lib/contracts/errors';
import { RULE_LIMITS } from '@/lib/contracts/rules';
import type { ConfigChange } from '@/lib/engine/model/entries';
import { lines, query } from '@/lib/server/decision/ledger/sql';
import { groupBy } from '@/lib/server/platform/group-by';
import type { Edit, Edited } from './edit';
import { addToHistory } from './record-change';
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

async function assertRoom({ tx, workspaceId }: Edit, added: number): Promise<void> {
  if ((await tx.rule.count({ where: { workspace_id: workspaceId } })) + added > RULE_LIMITS.rules)
    throw new ApiError(
      'unprocessable',
      `A workspace holds at most ${RULE_LIMITS.rules} rules. Delete or merge some first.`,
    );
}

/**
 * Gives what makes these changes to valid rules, at most one to each, in a few statements however many they are.
 * All else is done here, which can be before the transaction.
 */
export function ruleSaver(changes: ConfigChange[]): (edit: Edit) => Promise<Edited<undefined>> {
  const byAction = groupBy(changes, ({ action }) => action);
  const [deleted = [], updated = [], created = []] = ['delete', 'update', 'create'].map((action) =>
    byAction.get(action),
  );
  const deletedIds = lines(deleted.map(({ resource_id }) => resource_id));
  const [updatedRows, createdRows] = [columnsOf(updated), columnsOf(created)];
  const histories = [...new Set(changes.flatMap(policiesOf))].map((id) => ({
    id,
    json: JSON.stringify(changes.filter((change) => policiesOf(change).includes(id))),
  }));
  return async (edit) => {
    const { tx, workspaceId } = edit;
    if (deleted.length > 0) await query(tx, DELETE, [workspaceId, deletedIds]);
    if (updated.length > 0) await query(tx, INSERT + OR_REPLACE, [workspaceId, ...updatedRows]);
    if (created.length > 0) {
      await assertRoom(edit, created.length);
      await query(tx, INSERT, [workspaceId, ...createdRows]);
    }
    for (const { id, json } of histories) await addToHistory(edit, id, json);
    return { result: undefined, changes };
  };
}
