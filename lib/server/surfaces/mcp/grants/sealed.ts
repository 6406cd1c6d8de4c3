import type { McpGrant } from '@/lib/server/platform/db/generated/client';
import type { Keyring } from '@/lib/server/platform/secrets/keyring';

export type Holder = Pick<McpGrant, 'workspace_id' | 'server_id' | 'member_id'>;

export const holderOf = ({ workspace_id, server_id, member_id }: Holder): Holder => ({
  workspace_id,
  server_id,
  member_id,
});

interface Sealer<Value> {
  seal(keyring: Keyring, holder: Holder, value: Value): string;
  open(keyring: Keyring, holder: Holder, sealed: string): Value;
}

/** What is sealed for one person and server does not open in another's row. */
export function sealerOf<Value>(kind: string): Sealer<Value> {
  const contextOf = (holder: Holder): string => [kind, ...Object.values(holderOf(holder))].join(':');
  return {
    seal: (keyring, holder, value) => keyring.encrypt(JSON.stringify(value), contextOf(holder)),
    open: (keyring, holder, sealed) => JSON.parse(keyring.decrypt(sealed, contextOf(holder))) as Value,
  };
}
