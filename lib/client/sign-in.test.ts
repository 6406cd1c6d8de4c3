import { expect, test } from 'vitest';
import { describeSignInFailure, pageWithin } from './sign-in';

const ORIGIN = 'https://sluice.example';

test('a page of the console is kept, with its query', () => {
  expect(pageWithin(ORIGIN, '/keys?key=key_1')).toBe(`${ORIGIN}/keys?key=key_1`);
});

test.each([
  null,
  '',
  '//other.example',
  '/\\other.example',
  'https://other.example',
  'javascript:1',
  `blob:${ORIGIN}/1`,
  'http://',
])('%s leads to the overview', (wanted) => expect(pageWithin(ORIGIN, wanted)).toBe(`${ORIGIN}/firewall`));

test('text from the address bar is never shown', () => {
  expect(describeSignInFailure('Call this number')).toBe(describeSignInFailure('constructor'));
});
