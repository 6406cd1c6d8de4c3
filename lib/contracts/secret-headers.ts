import { z } from 'zod';

/** What the API shows of a header's value. Sent back, it keeps the stored one. */
export const KEPT_VALUE = '…';

export const ONE_LINE = /^[ -~]*$/;
const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]{1,100}$/;
const TRANSPORT_HEADER =
  /^(?:host|content-(?:length|type|encoding)|(?:accept|transfer)-encoding|connection|keep-alive|upgrade|expect|te|trailer|proxy-.+|__proto__)$/i;
const MOST_HEADERS = 20;

export const headersSchema = z
  .record(z.string(), z.string().trim().max(8192))
  .superRefine((headers, context) => {
    const refuse = (message: string, ...path: string[]): void => context.addIssue({ code: 'custom', path, message });
    const names = Object.keys(headers).map((name) => name.toLowerCase());
    if (names.length > MOST_HEADERS) return refuse(`may have at most ${MOST_HEADERS}`);
    if (new Set(names).size < names.length) refuse('has one name twice; letter case does not count');
    for (const [name, value] of Object.entries(headers)) {
      if (!HEADER_NAME.test(name)) refuse('has a name that is not a header name, such as X-Team');
      else if (TRANSPORT_HEADER.test(name)) refuse('is set by Sluice for each request; leave it out', name);
      else if (value === '') refuse('needs a value', name);
      else if (value !== KEPT_VALUE && !ONE_LINE.test(value)) refuse('must be one line of ASCII characters', name);
    }
  })
  .describe(`Sent with every request. Stored encrypted and never returned: "${KEPT_VALUE}" keeps a stored value`);
