import type { AnomalyInput, FixChoice } from '@/lib/contracts/anomalies';
import { ApiError, invalidField } from '@/lib/contracts/errors';
import { DEFAULT_PRIORITY } from '@/lib/contracts/rule-fields';
import type { NewRuleInput } from '@/lib/contracts/rules';
import { MANY } from '@/lib/engine/anomalies/call';
import { type DraftedFix, draftFix } from '@/lib/engine/anomalies/fixes';
import { type Fix, fixesFor, suggestFix } from '@/lib/engine/anomalies/severity';
import { toUsd } from '@/lib/engine/model/units';
import type { Scope } from '@/lib/server/decision/scope';
import type { Tx } from '@/lib/server/platform/db/client';
import { editConfig } from '@/lib/server/policy/policies/edit';
import { getPolicyRow } from '@/lib/server/policy/policies/policies';
import { createRule, ruleSpecOf } from '@/lib/server/policy/policies/rules';
import { describeKeys, summarize } from '../detection/describe';
import type { StoredFinding } from '../detection/findings';
import { HOST_PREFIX } from '../detection/hosts';
import { readSession } from '../detection/session';
import { seriesOf, usualWeek } from './charts';
import { getAnomaly, keysOfLineage, requireFinding } from './read';
import { recordStep } from './triage';

type Preview = Omit<DraftedFix, 'rule'> & { fix: Fix; warnings: string[]; rule: NewRuleInput };

/** Nobody checks a longer list, and a rule can ask for the known hosts as such. */
const MOST_HOSTS_LISTED = 100;

export async function previewFix(
  { runtime: { db }, workspaceId }: Scope,
  id: string,
  choice: FixChoice,
): Promise<Preview> {
  const finding = await requireFinding(db, workspaceId, id);
  if (finding.tool_name === MANY) {
    throw new ApiError('unprocessable', 'This finding covers many tools, so no one rule answers it. Look at its key.');
  }
  const session = await readSession(db, workspaceId);
  const week = await usualWeek(session, seriesOf(finding), session.clock.hourStart(finding.first_seen));
  // A finding names the first key of a rotation, and its latest successor has the policy that now applies.
  const [key] = await keysOfLineage(db, workspaceId, finding.key_id);
  const fix = choice.fix ?? suggestFix(finding);
  if (!fixesFor(finding.kind).includes(fix))
    throw invalidField('fix', `does not answer a ${finding.kind}; choose one of ${fixesFor(finding.kind).join(', ')}`);
  const subject = {
    ...finding,
    key: key && { id: finding.key_id, name: key.name },
    hosts:
      finding.destination === null ? undefined : { novel: finding.destination, usual: await usualHosts(db, finding) },
  };
  const { rule, ...draft } = draftFix({ ...subject, usual_peak: Math.max(...week.usual) }, fix, choice.limit);
  const keyOf = await describeKeys(db, workspaceId, [finding]);
  const notes = `From the anomaly feed: ${summarize(finding, keyOf(finding))}`;
  const policy = await getPolicyRow(db, workspaceId, key?.policy_id ?? undefined);
  const observed = finding.kind === 'burn_spike' ? toUsd(finding.observed) : finding.observed;
  const warnings = [
    key?.mode === 'observe' && 'The key is in observe mode, so the rule will only record until the key enforces.',
    policy.shadow_mode && `The policy ${policy.name} is in shadow mode, so the rule will only record.`,
    draft.limit !== null && draft.limit >= observed && 'This limit is too high to have stopped these calls.',
  ].filter((warning) => warning !== false);
  const priority = await priorityBeforeAllows(db, workspaceId, policy.id);
  return { ...draft, fix, warnings, rule: { ...rule, notes, priority, policy_id: policy.id } };
}

/** The hosts that were reached before the finding, less those in doubt themselves. None if they are too many. */
async function usualHosts(db: Tx, { workspace_id, subject, first_seen }: StoredFinding): Promise<string[]> {
  const rows = await db.$queryRaw<{ path: string }[]>`
    SELECT DISTINCT path FROM anomaly_paths p
    WHERE workspace_id = ${workspace_id} AND starts_with(path, ${HOST_PREFIX}) AND path <> ${subject}
      AND first_seen <= ${first_seen}::float8 AND path !~ '[*?]' AND NOT EXISTS (
        SELECT FROM anomalies a
        WHERE a.workspace_id = p.workspace_id AND a.subject = p.path
          AND (a.rule_id IS NOT NULL OR (a.severity > 0 AND a.status IN ('open', 'snoozed'))))
    ORDER BY path LIMIT ${MOST_HOSTS_LISTED + 1}`;
  return rows.length > MOST_HOSTS_LISTED ? [] : rows.map(({ path }) => path.slice(HOST_PREFIX.length));
}

/** A matching `allow` stops the rules after it, and a fix is meant to hold. */
async function priorityBeforeAllows(db: Tx, workspace_id: string, policy_id: string): Promise<number> {
  const allows = await db.rule.findMany({
    where: { workspace_id, policy_id, spec: { path: ['verdict'], equals: 'allow' } },
  });
  return Math.min(DEFAULT_PRIORITY, ...allows.map((row) => ruleSpecOf(row).priority - 1));
}

export async function applyFix(scope: Scope, id: string, choice: FixChoice): Promise<AnomalyInput> {
  const { title, rule } = await previewFix(scope, id, choice);
  await editConfig(scope, async (edit) => {
    const { tx, workspaceId } = edit;
    const { rule_id: earlier, status } = await requireFinding(tx, workspaceId, id);
    if (earlier && (await tx.rule.count({ where: { workspace_id: workspaceId, id: earlier } }))) {
      throw new ApiError('conflict', 'A rule was already saved for this finding. Edit or delete that rule.');
    }
    const created = await createRule(edit, rule);
    const data = {
      rule_id: created.result.id,
      status: status === 'open' || status === 'snoozed' ? 'acknowledged' : status,
    };
    await recordStep(tx, scope, id, { action: 'fix', text: title, data });
    return created;
  });
  return getAnomaly(scope, id);
}
