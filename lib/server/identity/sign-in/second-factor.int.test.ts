// @both-databases: codes are spent by SQL that we wrote.
import { URI } from 'otpauth';
import { expect, test } from 'vitest';
import { httpClient, newWorkspace, runCli, sharedServer } from '@/test/harness';
import { cookieClient, PASSWORD } from '@/test/people';

const PATH = '/api/account/second-factor';

async function enrolled() {
  const ws = await newWorkspace();
  const person = await ws.newMember('member');
  const post = (path, body) => person.browser.send('POST', PATH + path, body);
  const app = URI.parse((await post('', { password: PASSWORD })).body.uri);
  const now = Date.now();
  const [first, next] = [0, 30_000].map((ahead) => app.generate({ timestamp: now + ahead }));
  const { recovery_codes } = (await post('/confirm', { code: first })).body;
  async function attempt(code, password = PASSWORD) {
    const { body } = await cookieClient(ws.url).submit('callback/password', { email: person.email, password, code });
    return new URL(body.url).searchParams.get('error');
  }
  const redeem = (url) =>
    httpClient(ws.url).ok.post('/api/password-resets/redeem', {
      secret: new URL(url).hash.slice(1),
      password: PASSWORD,
    });
  return { ws, person, post, first, next, recovery_codes, attempt, redeem };
}

test('a password then needs a code, and each code works once', async () => {
  const { person, post, first, next, recovery_codes, attempt } = await enrolled();
  expect([await attempt(''), await attempt(first)]).toEqual(['code_needed', 'wrong_code']);
  expect(await attempt(next, 'not the password')).toBe('CredentialsSignin');
  const both = await Promise.all([attempt(next), attempt(`${next.slice(0, 3)} ${next.slice(3)}`)]);
  expect(both.sort()).toEqual([null, 'wrong_code']);
  const [one, two] = recovery_codes;
  expect([await attempt(one.toUpperCase()), await attempt(one)]).toEqual([null, 'wrong_code']);
  const { user } = (await person.browser.send('GET', '/api/account')).body;
  expect(user).toMatchObject({ has_second_factor: true, recovery_codes_left: 9 });

  expect((await post('', { password: PASSWORD })).status).toBe(409);
  expect((await post('/remove', { password: PASSWORD, code: one })).status).toBe(400);
  expect((await post('/remove', { password: PASSWORD, code: two })).status).toBe(204);
  expect(await attempt('')).toBeNull();
});

test('guesses are limited, and only an operator’s reset can drop the factor', async () => {
  const { ws, person, next, attempt, redeem } = await enrolled();
  const answers = await Promise.all(Array.from({ length: 6 }, () => attempt('a guess')));
  expect(answers.sort()).toEqual(['rate_limited', ...Array(5).fill('wrong_code')]);
  await redeem((await ws.ok.post(`/members/${person.id}/password_reset`)).reset_url);
  expect([await attempt(''), await attempt(next)]).toEqual(['code_needed', 'rate_limited']);

  const command = ['admin', 'reset-link', '--remove-second-factor', person.email];
  await redeem((await runCli(command, { env: sharedServer().env })).stdout.trim());
  expect(await attempt('')).toBeNull();
});
