'use client';

import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { QueryState } from '@/components/shared/query-state';
import { ButtonLink } from '@/components/ui/button';
import { RequestError } from '@/lib/client/request-error';
import { AuthHeading } from './auth-form';
import { useLinkSecret } from './use-link-secret';

interface LinkGateProps<Offer> {
  read: (secret: string) => Promise<Offer>;
  children: (secret: string, offer: Offer) => ReactNode;
}

/** Reads what a one-time link offers, or says why it does not work. */
export function LinkGate<Offer>({ read, children }: LinkGateProps<Offer>): ReactNode {
  const secret = useLinkSecret();
  const offer = useQuery({
    queryKey: ['link', secret],
    enabled: Boolean(secret),
    staleTime: Infinity,
    queryFn: () => read(secret ?? ''),
  });
  const { error } = offer;
  if (secret === '' || (error instanceof RequestError && [403, 404].includes(error.status))) {
    return (
      <>
        <AuthHeading title="This link does not work">
          {error?.message ?? 'Part of it is missing. Copy the whole link, including what follows the #.'}
        </AuthHeading>
        <ButtonLink href="/sign-in" size="lg">
          Sign in
        </ButtonLink>
      </>
    );
  }
  return <QueryState query={offer}>{(data) => children(secret ?? '', data)}</QueryState>;
}
