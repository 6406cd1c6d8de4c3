import { expect, test } from 'vitest';
import { readEnv } from '@/lib/server/platform/env';
import { readPerson } from './sso-claims';

const PROVIDER = {
  SLUICE_OIDC_ISSUER: 'https://id.example',
  SLUICE_OIDC_CLIENT_ID: 'a',
  SLUICE_OIDC_CLIENT_SECRET: 'b',
};
const read = (idToken, userinfo, variables = {}) =>
  readPerson({ sub: '1', ...idToken }, userinfo, readEnv({ ...PROVIDER, ...variables }).oidc);
const email = 'a@example.com';

test.each([
  [{ email, email_verified: true }, {}, email, email],
  [{}, { email: 'A@example.com', email_verified: 'true' }, email, email],
  [{ email, email_verified: true }, { email, email_verified: null }, email, email],
  [{ email, email_verified: true }, { email: 'b@example.com' }, email, email],
  [{ email }, { email: null }, undefined, email],
  [{ email_verified: true }, { email }, undefined, email],
  [{ email, email_verified: true }, { email, email_verified: false }, undefined, undefined],
  [{ email, email_verified: 'false' }, { email }, undefined, undefined],
])('the ID token %j and userinfo %j vouch for %s, or when trusted for %s', (idToken, userinfo, strict, trusted) => {
  expect(read(idToken, userinfo).email).toBe(strict);
  expect(read(idToken, userinfo, { SLUICE_OIDC_TRUST_EMAILS: 'true' }).email).toBe(trusted);
});

test('groups are read only from a claim that was named, and a missing claim is none', () => {
  const named = { SLUICE_OIDC_GROUPS_CLAIM: 'teams' };
  expect(read({ groups: ['a'] }, {}).groups).toBeUndefined();
  expect(read({ groups: ['a'] }, {}, named).groups).toEqual([]);
  expect(read({ teams: ['a', 'b'] }, { teams: 'b' }, named).groups).toEqual(['a', 'b']);
});
