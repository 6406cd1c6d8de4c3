import { ApiError } from '@/lib/contracts/errors';
import { inStoredOrder } from '@/lib/contracts/patch';
import type { ApplyRequest, Plan, TestResult } from '@/lib/contracts/policy-file';
import type { RuleWarning } from '@/lib/contracts/rules';
import type { CompiledRule } from '@/lib/engine/rules/compile-rule';
import { hashJson } from '@/lib/server/decision/gateway/hash-json';
import { compileInSlices } from '@/lib/server/decision/ledger/compile-in-slices';
import type { Scope } from '@/lib/server/decision/scope';
import { aside } from '@/lib/server/decision/work';
import { giveWay } from '@/lib/server/platform/jobs/pacer';
import { LARGE, unpack } from '@/lib/server/platform/threads/packed';
import { collectChanges, editConfig } from '@/lib/server/policy/policies/edit';
import { readSurroundings } from '@/lib/server/policy/policies/warnings';
import { type Step, stepsToMatch } from './diff';
import { joinPolicyFiles, parsePolicyFile } from './parse';
import { runTests } from './run-tests';
import type { PolicyFile } from './schema';
import { readStamp, readStored, type Stored, type StoredPolicy } from './stored';
import { fileWarnings } from './warnings';
import { readPolicyFile } from './works';

function planOf(steps: Step[], tests: TestResult[], warnings: RuleWarning[]): Plan {
  const changes = steps.flatMap((step) => step.changes);
  return { changes, tests, warnings, plan_hash: hashJson(changes) };
}

async function warningsIn(scope: Scope, file: PolicyFile, prune: boolean, { tools }: Stored): Promise<RuleWarning[]> {
  const [, registered] = await readSurroundings(scope);
  const kept = tools.flatMap(({ spec, fromMcp }) => (fromMcp || !prune ? spec : []));
  return fileWarnings(file, { ...registered, tools: kept });
}

async function readFile({ runtime, workspaceId }: Scope, yaml: string): Promise<PolicyFile> {
  if (yaml.length < LARGE) return joinPolicyFiles([parsePolicyFile(yaml)]);
  const packed = await aside({ runtime, workspaceId }, readPolicyFile, yaml, { size: yaml.length });
  await giveWay();
  return unpack<PolicyFile>(packed);
}

async function compileAhead(policies: StoredPolicy[]): Promise<CompiledRule[]> {
  await giveWay();
  return compileInSlices({
    policies: policies.map(({ id, spec }) => ({ ...spec, id })),
    rules: policies.flatMap(({ id: policy_id, rules }) =>
      rules.map(({ id, spec }) => ({ ...inStoredOrder(spec), id, policy_id })),
    ),
  });
}

export async function planFile(scope: Scope, { yaml, prune = false }: ApplyRequest): Promise<Plan> {
  const file = await readFile(scope, yaml);
  const stored = await readStored(scope.runtime.db, scope.workspaceId);
  const [tests, warnings] = [await runTests(file), await warningsIn(scope, file, prune, stored)];
  await giveWay();
  return planOf(stepsToMatch(stored, file, prune).steps, tests, warnings);
}

/** Decisions wait while it is saved, on the embedded database those of every workspace, so all else is done before. */
export async function applyFile(scope: Scope, { yaml, prune = false, plan_hash }: ApplyRequest): Promise<Plan> {
  const { runtime, workspaceId } = scope;
  const file = await readFile(scope, yaml);
  const tests = await runTests(file);
  const failed = tests.find(({ failure }) => failure);
  if (failed)
    throw new ApiError(
      'unprocessable',
      `Nothing was applied, because the test "${failed.name}" failed. ${failed.failure}`,
      { tests },
    );

  const stamp = await readStamp(runtime.db, workspaceId);
  const stored = await readStored(runtime.db, workspaceId);
  const warnings = await warningsIn(scope, file, prune, stored);
  const prepare = (from: Stored): ReturnType<typeof stepsToMatch> & { plan: Plan } => {
    const matching = stepsToMatch(from, file, prune);
    return { ...matching, plan: planOf(matching.steps, tests, warnings) };
  };
  await giveWay();
  const prepared = prepare(stored);
  const rules = await compileAhead(prepared.policies);

  const applied = await editConfig(scope, async (edit) => {
    const isCurrent = stamp === (await readStamp(edit.tx, workspaceId));
    const { steps, plan } = isCurrent ? prepared : prepare(await readStored(edit.tx, workspaceId));
    if (plan_hash !== undefined && plan_hash !== plan.plan_hash)
      throw new ApiError('conflict', 'The workspace has changed since these changes were shown. Preview them again.');
    const { changes, take } = collectChanges();
    for (const { deed, apply } of steps) {
      const edited = await apply(edit).catch((error: unknown) => {
        if (!(error instanceof ApiError)) throw error;
        throw new ApiError(error.code, `Nothing was applied. Cannot ${deed}: ${error.message}`, error.details);
      });
      take(edited);
    }
    return { result: plan, changes, rules: isCurrent ? rules : undefined };
  });
  await giveWay();
  return applied;
}
