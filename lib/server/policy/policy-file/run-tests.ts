import type { Decision } from '@/lib/contracts/decisions';
import { ApiError } from '@/lib/contracts/errors';
import type { TestResult } from '@/lib/contracts/policy-file';
import { type ConfigSource, DEFAULT_SETTINGS } from '@/lib/engine/model/config-types';
import { throwawayHashing } from '@/lib/server/decision/gateway/hashing';
import { createPacer } from '@/lib/server/platform/jobs/pacer';
import { dryRunOn } from '@/lib/server/policy/policies/dry-run';
import type { FilePolicy, PolicyFile, TestCase } from './schema';

const NO_POLICY: FilePolicy = {
  name: 'Default',
  default_verdict: 'allow',
  shadow_mode: false,
  inherit_default: true,
  rules: [],
};

/** A policy's id is its name. Where none is marked as the default, the first stands in. */
function sourceOf(file: PolicyFile): ConfigSource {
  const policies = file.policies.length > 0 ? file.policies : [NO_POLICY];
  const fallback = policies.find((policy) => policy.is_default) ?? policies[0];
  return {
    workspace_id: 'ws_test',
    registry_version: 0,
    settings: { ...DEFAULT_SETTINGS, unknown_tools: file.tools.length > 0 ? 'deny' : 'allow' },
    policies: policies.map((policy) => ({ ...policy, id: policy.name, is_default: policy === fallback })),
    rules: policies.flatMap(({ name, rules }) =>
      rules.map((rule, at) => ({ ...rule, id: `${name}:${at}`, policy_id: name })),
    ),
    tools: file.tools.map((tool) => ({ ...tool, id: tool.tool_id })),
    keys: [],
    freezes: [],
  };
}

function mismatch(
  { expect, expect_rule }: TestCase['calls'][number],
  { verdict, matches, reason }: Decision,
): string | undefined {
  if (expect && verdict !== expect) return `expected ${expect}, got ${verdict}. ${reason}`;
  if (expect_rule && !matches.some(({ label }) => label === expect_rule))
    return `"${expect_rule}" did not match. ${reason}`;
  return undefined;
}

async function failureOf(source: ConfigSource, test: TestCase): Promise<string | undefined> {
  const { policy, key_id = 'key_test', scopes = ['tool:*'], unknown_tools, user_message } = test;
  if (policy && !source.policies.some(({ id }) => id === policy)) return `The file has no policy named "${policy}".`;
  const calls = test.calls.map((call) => ({ ...call, run_id: call.run_id ?? 'test' }));
  const decisions = await dryRunOn(
    { ...source, keys: [{ id: key_id, name: 'Test key', scopes, mode: 'enforce' }] },
    { policy_id: policy, key_id, unknown_tools, user_message, calls },
    throwawayHashing,
  );
  for (const [at, call] of calls.entries()) {
    for (const [repeat, decision] of decisions.splice(0, call.repeat ?? 1).entries()) {
      const problem = mismatch(call, decision);
      if (problem)
        return `Call ${at + 1} (${call.tool_name}${call.repeat ? `, repeat ${repeat + 1}` : ''}): ${problem}`;
    }
  }
  return undefined;
}

/** Tests see the file and nothing of any workspace, so they give the same result in CI as on the server. */
export async function runTests(file: PolicyFile): Promise<TestResult[]> {
  const source = sourceOf(file);
  const pace = createPacer();
  const results: TestResult[] = [];
  for (const test of file.tests) {
    const failure = await failureOf(source, test).catch((error: unknown) => {
      if (error instanceof ApiError) return error.message;
      throw error;
    });
    results.push({ name: test.name, failure });
    await pace();
  }
  return results;
}
