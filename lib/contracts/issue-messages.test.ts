import { expect, test } from 'vitest';
import { z } from 'zod';
import { validate } from './validate';

test.each([
  [z.number().min(0), -1, 'must be at least 0'],
  [z.number().positive(), 0, 'must be more than 0'],
  [z.int().max(3650), 4000, 'must be at most 3,650'],
  [z.int(), 1.5, 'must be a whole number'],
  [z.string().min(1), '', 'must not be empty'],
  [z.string().max(2), 'abc', 'must have at most 2 characters'],
  [z.array(z.string()).max(1), ['a', 'b'], 'must have at most 1 item'],
  [z.boolean(), 'yes', 'must be true or false'],
  [z.enum(['allow', 'deny']), 'block', 'must be one of allow, deny'],
  [z.number().min(5, 'must be five or so'), 1, 'must be five or so'],
  [z.string(), undefined, 'is required'],
])('a wrong value is described in words that follow its name: %#', (schema, value, message) => {
  expect(() => validate(z.object({ field: schema }), { field: value })).toThrow(`field: ${message}`);
});
