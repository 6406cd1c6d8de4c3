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

function agentOf(runtime: Runtime, workspaceId: string, keyId: string): Agent | Promise<Agent> {
  const ledger = runtime.ledgers.of(workspaceId);
  const now = runtime.ledgers.now(workspaceId);
  const agentUnder = (config: Config): Agent => {
    const { key } = activeKey(config, keyId, now);
    const hashing = hashingFor(runtime.keyring, workspaceId);
    return { runtime, workspaceId, ledger, hashing, key, config, turns: { read: 0 } };
  };
  const { config } = ledger;
  return config && isActive(config.keyOf(keyId)?.key, now)
    ? agentUnder(config)
    : ledger.refresh().then(agentUnder, asRevokedIfGone);
}

export async function agentFor(runtime: Runtime, workspaceId: string, keyId: string): Promise<Agent> {
  return agentOf(runtime, workspaceId, keyId);
}

async function lookUpAgent(runtime: Runtime, hash: string): Promise<Agent> {
  const owner = await runtime.db.agentKey.findUnique({ where: { hash }, select: { workspace_id: true, id: true } });
  if (!owner) throw unauthorized('This agent key is not known. Check that all of it was copied.');
  keysByHash.set(hash, owner);
  return agentOf(runtime, owner.workspace_id, owner.id);
}

/** For a key in use it answers, or throws, at once. */
export function identifyAgent(runtime: Runtime, request: Incoming, keysIn = usualKeysIn): Agent | Promise<Agent> {
  const credential = keysIn(request).find((sent) => sent?.startsWith(AGENT_KEY_PREFIX));
  if (!credential)
    throw unauthorized(
      `Send an agent key as "Authorization: Bearer ${AGENT_KEY_PREFIX}…". An access token does not work here.`,
    );
  const hash = hashCredential(credential);
  const owner = keysByHash.get(hash);
  return owner ? agentOf(runtime, owner.workspace_id, owner.id) : lookUpAgent(runtime, hash);
}

export async function authenticateAgent(runtime: Runtime, request: Incoming, keysIn = usualKeysIn): Promise<Agent> {
  return identifyAgent(runtime, request, keysIn);
}
