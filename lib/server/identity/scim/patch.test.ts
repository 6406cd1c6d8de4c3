import { expect, test } from 'vitest';
import { readPatch } from './patch';
import { readUser } from './read-user';

const ENTERPRISE = 'urn:ietf:params:scim:schemas:extension:enterprise:2.0:User';
const user = { userName: 'a@example.com', active: true, name: { givenName: 'A' } };
const patched = (before, ...Operations) => readPatch({ Operations })(before);

test.each([
  { op: 'replace', value: { active: false } },
  { op: 'Replace', path: 'active', value: 'False' },
  { op: 'Add', path: 'active', value: false },
  { op: 'REPLACE', path: 'Active', value: 'false' },
  { op: 'replace', path: 'urn:ietf:params:scim:schemas:core:2.0:User:active', value: false },
])('%j deactivates', (operation) => {
  expect(readUser(patched(user, operation)).active).toBe(false);
});

test('filtered, dotted and extension paths are set, with a path or as the keys of a value', () => {
  const values = {
    'emails[type eq "work"].value': 'b@example.com',
    'name.familyName': 'B',
    [`${ENTERPRISE}:department`]: 'IT',
  };
  const expected = {
    ...user,
    name: { givenName: 'A', familyName: 'B' },
    emails: [{ type: 'work', value: 'b@example.com' }],
    [ENTERPRISE]: { department: 'IT' },
  };
  expect(patched(user, ...Object.entries(values).map(([path, value]) => ({ op: 'Replace', path, value })))).toEqual(
    expected,
  );
  expect(patched(user, { op: 'replace', value: values })).toEqual(expected);
  expect(patched(user, { op: 'add', value: { [ENTERPRISE]: { department: 'IT' }, password: 'x' } })).toEqual({
    ...user,
    [ENTERPRISE]: { department: 'IT' },
  });
});

test.each([
  [{ op: 'remove', path: 'members[value eq "a"]' }, ['b']],
  [{ op: 'Remove', path: 'members', value: [{ $ref: null, value: 'a' }] }, ['b']],
  [{ op: 'remove', path: 'members[value eq "z"]' }, ['a', 'b']],
  [{ op: 'remove', path: 'members', value: [] }, ['a', 'b']],
  [{ op: 'remove', path: 'members' }, []],
  [{ op: 'Add', path: 'members', value: [{ value: 'b', display: 'B' }, { value: 'c' }] }, ['a', 'b', 'c']],
  [{ op: 'replace', value: { id: 'g', members: [{ value: 'c' }] } }, ['c']],
])('%j leaves the members %j', (operation, ids) => {
  const { members = [] } = patched({ members: [{ value: 'a' }, { value: 'b' }] }, operation);
  expect(members.map(({ value }) => value)).toEqual(ids);
});

test.each([
  [{ op: 'add', path: '__proto__.extra', value: 1 }, 'is not an attribute'],
  [{ op: 'add', value: { name: { 'constructor.prototype.extra': 1 } } }, 'is not an attribute'],
  [{ op: 'remove', path: 'emails[type eq "\n\n]' }, 'must be one line'],
  [{ op: 'remove' }, 'needs a path'],
  [{ op: 'move', path: 'active' }, 'op'],
])('%j is refused', (operation, message) => {
  expect(() => patched(user, operation)).toThrow(message);
  expect({}.extra).toBeUndefined();
});
