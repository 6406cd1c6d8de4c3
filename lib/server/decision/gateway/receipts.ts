import { signClaims } from '@/lib/server/decision/signing/signing-keys';
import type { Agent } from './agent';
import type { Judged } from './judging';

const RECEIPT_SECONDS = 120;

/** Lets an executor elsewhere check that this very call was let through. Claims carry the answer's own names. */
export function signReceipt({ runtime, workspaceId }: Agent, { decision, entry }: Judged): Promise<string> {
  const { decision_id, verdict, allowed, args_hash } = decision;
  const { tool_name, run_id, key_id, approval_id } = entry;
  const iat = Math.floor(entry.at / 1000);
  return signClaims(runtime, 'JWT', {
    ...{ iss: runtime.env.publicUrl, jti: decision_id, iat, exp: iat + RECEIPT_SECONDS },
    ...{ decision_id, verdict, allowed, tool_name, args_hash, run_id, approval_id, key_id, workspace_id: workspaceId },
  });
}
