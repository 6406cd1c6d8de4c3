import { randomBytes } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import type { Env } from '@/lib/server/env';

/** The security headers of a page. Next finds the policy on the request, and gives its own scripts the nonce. */
export function pageHeaders(
  env: Pick<Env, 'publicUrl'>,
  req: Pick<IncomingMessage, 'headers'>,
  dev = false,
): Record<string, string> {
  const nonce = randomBytes(16).toString('base64');
  const policy = [
    "default-src 'self'",
    `script-src 'nonce-${nonce}' 'strict-dynamic'${dev ? " 'unsafe-eval'" : ''}`,
    // Charts and menus are positioned by inline styles.
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join('; ');
  req.headers['content-security-policy'] = policy;
  req.headers['x-nonce'] = nonce;
  return {
    'content-security-policy': policy,
    'cross-origin-opener-policy': 'same-origin',
    'referrer-policy': 'same-origin',
    'x-content-type-options': 'nosniff',
    ...(env.publicUrl.startsWith('https:') && { 'strict-transport-security': 'max-age=31536000' }),
  };
}
