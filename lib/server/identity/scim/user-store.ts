import { ApiError, notFound } from '@/lib/contracts/errors';
import { type Change, changeConfig } from '@/lib/server/decision/ledger/change-config';
import type { Scope } from '@/lib/server/decision/scope';
import type { Tx } from '@/lib/server/platform/db/client';
import { newId } from '@/lib/server/platform/ids';
import type { Attributes, Resource, Store } from './protocol';
import { readUser, type SentUser } from './read-user';
import { deactivate, type Person, saveUser } from './save-user';

async function readPeople(db: Tx, workspace_id: string, ids?: string[]): Promise<Person[]> {
  const where = { workspace_id, id: ids && { in: ids } };
  const records = new Map((await db.scimUser.findMany({ where })).map((row) => [row.id, row]));
  const members = new Map((await db.membership.findMany({ where })).map((row) => [row.id, row]));
  const all = [...new Set([...records.keys(), ...members.keys()])].sort();
  return all.map((id) => ({ id, record: records.get(id), member: members.get(id) }));
}

async function findPerson(db: Tx, workspace_id: string, id: string): Promise<Person> {
  const [person] = await readPeople(db, workspace_id, [id]);
  if (!person) throw notFound('user');
  return person;
}

async function peopleNamed(db: Tx, workspace_id: string, names: string[]): Promise<Person[]> {
  const records = await db.scimUser.findMany({ where: { workspace_id, user_name: { in: names } } });
  const members = await db.membership.findMany({ where: { workspace_id, email: { in: names } } });
  return readPeople(
    db,
    workspace_id,
    [...records, ...members].map(({ id }) => id),
  );
}

function resourceOf({ id, record, member }: Person): Resource {
  const invited = { userName: member?.email, emails: [{ value: member?.email, type: 'work', primary: true }] };
  const created_at = (record ?? member)?.created_at ?? new Date();
  const attributes = { ...((record?.attributes as Attributes | undefined) ?? invited), active: Boolean(member) };
  return { id, attributes, created_at, updated_at: record?.updated_at ?? created_at };
}

async function save(tx: Tx, scope: Scope, person: Person, sent: SentUser): Promise<Change<Resource>> {
  const changes = await saveUser(tx, scope, person, sent);
  return { result: resourceOf(await findPerson(tx, scope.workspaceId, person.id)), changes };
}

export const userStore: Store = {
  type: 'User',

  async list({ runtime: { db }, workspaceId }, lookup) {
    const people =
      lookup?.attribute === 'username' ? peopleNamed(db, workspaceId, [lookup.value]) : readPeople(db, workspaceId);
    return (await people).map(resourceOf);
  },

  get: async ({ runtime, workspaceId }, id) => resourceOf(await findPerson(runtime.db, workspaceId, id)),

  create(scope, attributes) {
    const sent = readUser(attributes);
    return changeConfig(scope, async (tx) => {
      // Someone who was invited by hand is taken over by SCIM, with their role.
      const [known = { id: newId('mem') }] = await peopleNamed(tx, scope.workspaceId, [sent.email, sent.user_name]);
      if (known.record) throw new ApiError('conflict', 'A user with this userName or email already exists.');
      return save(tx, scope, known, sent);
    });
  },

  change: (scope, id, edit) =>
    changeConfig(scope, async (tx) => {
      const person = await findPerson(tx, scope.workspaceId, id);
      return save(tx, scope, person, readUser(edit(resourceOf(person).attributes)));
    }),

  remove: (scope, id) =>
    changeConfig(scope, async (tx) => {
      const { workspaceId: workspace_id, actor } = scope;
      const { record, member } = await findPerson(tx, workspace_id, id);
      const changes = member ? await deactivate(tx, actor, member) : [];
      await tx.scimUser.deleteMany({ where: { workspace_id, id } });
      await tx.$executeRaw`
        UPDATE groups SET member_ids = array_remove(member_ids, ${id})
        WHERE workspace_id = ${workspace_id} AND ${id} = ANY(member_ids)`;
      if (record) changes.push({ action: 'delete', resource: 'scim_user', resource_id: id, name: record.email });
      return { result: undefined, changes };
    }),
};
