import { LRUCache } from 'lru-cache';
import { ApiError } from '@/lib/contracts/errors';
import type { Hashing } from '@/lib/engine/checks/facts';
import type { CompiledKey, Config } from '@/lib/engine/config/config';
import type { Key } from '@/lib/engine/model/config-types';
import type { Ledger } from '@/lib/server/decision/ledger/ledger';
import type { Runtime } from '@/lib/server/decision/runtime';
import { AGENT_KEY_PREFIX, hashCredential, usualKeysIn } from '@/lib/server/platform/http/credential';
import type { Incoming } from '@/lib/server/platform/http/message';
import { hashingFor } from './hashing';
import type { ReadTogether } from './read-together';
import type { Turns } from './turns';

export interface Agent {
  runtime: Runtime;
  workspaceId: string;
  ledger: Ledger;
  hashing: Hashing;
  /** The key and the configuration as this replica last saw them. Every verdict checks both again. */
  key: Key;
  config: Config;
  turns: Turns;
  readTogether?: ReadTogether;
}

/** Which key a hash belongs to never changes, so this needs no invalidation. */
const keysByHash = new LRUCache<string, { workspace_id: string; id: string }>({ max: 50_000 });

function unauthorized(message: string): ApiError {
  return new ApiError('unauthorized', message);
}

function isActive(key: Key | undefined, now: number): boolean {
  return key !== undefined && !key.revoked && now < (key.expires_at ?? Infinity);
}

/** Throws the 401 of a key that is gone, revoked or expired. */
export function activeKey(config: Config, keyId: string, now: number): CompiledKey {
  const found = config.keyOf(keyId);
  if (found && isActive(found.key, now)) return found;
  throw unauthorized(
    `This agent key has ${found && !found.key.revoked ? 'expired' : 'been revoked'}. Ask an Admin for a new one.`,
  );
}

function asRevokedIfGone(error: unknown): never {
  throw error instanceof ApiError && error.status === 404
    ? unauthorized("This agent key's workspace has been deleted.")
    : error;
}

export async function agentFor(runtime: Runtime, workspaceId: string, keyId: string): Promise<Agent> {
  const ledger = runtime.ledgers.of(workspaceId);
  const now = runtime.ledgers.now(workspaceId);
  let { config } = ledger;
  if (!config || !isActive(config.keyOf(keyId)?.key, now)) config = await ledger.refresh().catch(asRevokedIfGone);
  const { key } = activeKey(config, keyId, now);
  return {
    runtime,
    workspaceId,
    ledger,
    hashing: hashingFor(runtime.keyring, workspaceId),
    key,
    config,
    turns: { read: 0 },
  };
}

export async function authenticateAgent(runtime: Runtime, request: Incoming, keysIn = usualKeysIn): Promise<Agent> {
  const credential = keysIn(request).find((sent) => sent?.startsWith(AGENT_KEY_PREFIX));
  if (!credential)
    throw unauthorized(
      `Send an agent key as "Authorization: Bearer ${AGENT_KEY_PREFIX}…". An access token does not work here.`,
    );
  const hash = hashCredential(credential);
  let owner = keysByHash.get(hash);
  if (!owner) {
    owner =
      (await runtime.db.agentKey.findUnique({ where: { hash }, select: { workspace_id: true, id: true } })) ??
      undefined;
    if (!owner) throw unauthorized('This agent key is not known. Check that all of it was copied.');
    keysByHash.set(hash, owner);
  }
  return agentFor(runtime, owner.workspace_id, owner.id);
}
