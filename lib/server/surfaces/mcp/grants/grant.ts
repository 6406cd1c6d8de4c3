import type { OAuthClientInformationMixed, OAuthTokens } from '@modelcontextprotocol/client';
import type { PerUserAuth } from '@/lib/contracts/mcp-servers';
import { usableUntil } from '../upstream/credentials';
import type { Discovered } from './discover';
import { sealerOf } from './sealed';

/** Where a grant comes from and what it is for. Fixed when the person connects, so that no later discovery redirects it. */
export interface Terms extends Discovered {
  /** Of the server: its tokens go nowhere else. */
  origin: string;
  /** Absent when an Admin gave the client. */
  registered?: OAuthClientInformationMixed;
}

export interface Grant {
  terms: Terms;
  access_token: string;
  refresh_token?: string;
  /** Absent for a token with no stated lifetime, which is used until the server refuses it. */
  renew_at?: number;
}

export const grants = sealerOf<Grant>('mcp-grant');

export function toGrant(terms: Terms, { access_token, refresh_token, expires_in }: OAuthTokens): Grant {
  const renew_at = refresh_token && expires_in ? usableUntil(expires_in) : undefined;
  return { terms, access_token, refresh_token, renew_at };
}

/** A given client is read afresh, so that its secret can be replaced without ending anyone's grant. */
export function clientOf({ registered }: Terms, auth: PerUserAuth): OAuthClientInformationMixed {
  return registered ?? { client_id: auth.client_id ?? '', client_secret: auth.client_secret };
}
