// Gives every page its security headers, whichever front took the request.
import { randomBytes } from 'node:crypto';
import { type NextRequest, NextResponse } from 'next/server';

/** Not the API, whose bodies Next would copy into memory, and cut short, on their way through here. */
export const config = { matcher: '/((?!api/|v1/|v1beta/|v1beta1/|openai/|model/|scim/).*)' };

function contentSecurityPolicy(dev: boolean): string {
  const nonce = randomBytes(16).toString('base64');
  return [
    `default-src 'self'`,
    // React's development build evaluates code to rebuild stack traces.
    `script-src 'nonce-${nonce}' 'strict-dynamic'${dev ? ` 'unsafe-eval'` : ''}`,
    // Charts and popovers position themselves through style attributes.
    `style-src 'self' 'unsafe-inline'`,
    `img-src 'self' data:`,
    `object-src 'none'`,
    `base-uri 'none'`,
    `frame-ancestors 'none'`,
    `form-action 'self'`,
  ].join('; ');
}

export function proxy(request: NextRequest): NextResponse {
  const policy = contentSecurityPolicy(process.env.NODE_ENV === 'development');
  // Next reads the nonce from the request and puts it on its own scripts.
  const headers = new Headers(request.headers);
  headers.set('content-security-policy', policy);
  return NextResponse.next({
    request: { headers },
    headers: {
      'content-security-policy': policy,
      'x-content-type-options': 'nosniff',
      'x-frame-options': 'DENY',
      'referrer-policy': 'same-origin',
      'cross-origin-opener-policy': 'same-origin',
      ...(process.env.SLUICE_PUBLIC_URL?.startsWith('https:') && { 'strict-transport-security': 'max-age=31536000' }),
    },
  });
}
