import type { Adapter, AdapterPayload } from 'oidc-provider';
import type { Runtime } from '@/lib/server/decision/runtime';
import { secondsFromNow } from '@/lib/server/identity/keys/keys';
import { hashCredential } from '@/lib/server/platform/http/credential';

/** A client's parallel calls all refresh at once, and a lost answer is retried. Neither is a theft. */
const REFRESH_GRACE_MS = 30_000;

export const STORES_NOTHING: Adapter = {
  upsert: async () => undefined,
  find: async () => undefined,
  findByUid: async () => undefined,
  findByUserCode: async () => undefined,
  consume: async () => undefined,
  destroy: async () => undefined,
  revokeByGrantId: async () => undefined,
};

/** One kind of record. Its id is the secret, and only the hash of that is stored. */
export function recordsOf({ db }: Runtime, kind: string, alreadyUsed?: () => Error): Adapter {
  const at = (id: string): { kind: string; hash: string } => ({ kind, hash: hashCredential(id) });
  const graceMs = kind === 'RefreshToken' ? REFRESH_GRACE_MS : 0;
  return {
    ...STORES_NOTHING,
    async upsert(id, { jti, ...rest }, seconds) {
      const data = { payload: JSON.stringify(rest), sign_in_id: rest.grantId, expires_at: secondsFromNow(seconds) };
      await db.oauthRecord.upsert({ where: { kind_hash: at(id) }, create: { ...at(id), ...data }, update: data });
    },
    async find(id) {
      const row = await db.oauthRecord.findUnique({ where: { kind_hash: at(id) } });
      if (!row) return undefined;
      const consumed = row.consumed_at !== null && Date.now() - row.consumed_at.getTime() >= graceMs;
      return { ...(JSON.parse(row.payload) as AdapterPayload), jti: id, consumed };
    },
    async consume(id) {
      const unused = { ...at(id), consumed_at: null };
      const { count } = await db.oauthRecord.updateMany({ where: unused, data: { consumed_at: new Date() } });
      if (count === 0 && graceMs === 0) throw alreadyUsed?.();
    },
    destroy: async (id) => void (await db.oauthRecord.deleteMany({ where: at(id) })),
    revokeByGrantId: async (sign_in_id) => void (await db.oauthRecord.deleteMany({ where: { kind, sign_in_id } })),
  };
}
