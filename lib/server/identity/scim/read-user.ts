import { z } from 'zod';
import { email } from '@/lib/contracts/account';
import { invalidField } from '@/lib/contracts/errors';
import { validate } from '@/lib/contracts/validate';
import { flag } from './attributes';
import type { Attributes } from './protocol';

const LARGEST_USER = 65_536;

const user = z.looseObject({
  userName: z.string().trim().min(1).max(256),
  externalId: z.string().max(256).optional(),
  active: flag.optional(),
  emails: z
    .array(z.looseObject({ value: z.string().nullish(), type: z.string().nullish(), primary: flag.nullish() }))
    .optional(),
});

export interface SentUser {
  user_name: string;
  email: string;
  attributes: Attributes;
  active: boolean | undefined;
}

export function readUser(sent: Attributes): SentUser {
  const { active, ...attributes } = validate(user, sent);
  if (JSON.stringify(attributes).length > LARGEST_USER)
    throw invalidField('body', `a user may have ${LARGEST_USER} characters of attributes; map fewer`);
  const { userName, emails = [] } = attributes;
  const preferred = [
    ...emails.filter(({ primary }) => primary),
    ...emails.filter(({ type }) => type === 'work'),
    ...emails,
  ];
  const [address] = [...preferred.map(({ value }) => value), userName].flatMap(
    (one) => email.safeParse(one).data ?? [],
  );
  if (!address) throw invalidField('emails', 'must hold an email address, unless userName is one');
  return { user_name: userName.toLowerCase(), email: address, attributes, active };
}
