'use client';

import { type ReactNode, useEffect, useRef } from 'react';
import { AuthHeading } from '@/components/auth/auth-form';
import { Button } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { linkInWorkspace } from '@/lib/client/current-workspace';
import { useApiMutation } from '@/lib/client/hooks';
import { withQuery } from '@/lib/contracts/endpoint-input';
import { GRANTS_PAGE, mcpGrantEndpoints } from '@/lib/contracts/mcp-grants';

/** Where a server's issuer sends the browser back to. The address names no workspace: the attempt does. */
export function GrantCallbackScreen(): ReactNode {
  const { mutate, error } = useApiMutation(mcpGrantEndpoints.finish, {
    inlineError: true,
    onSuccess: ({ workspace_id, name }) =>
      location.replace(linkInWorkspace(workspace_id, withQuery(GRANTS_PAGE, { server: name }))),
  });
  const isSent = useRef(false);
  useEffect(() => {
    if (isSent.current) return;
    isSent.current = true;
    const { state = '', code, iss, error } = Object.fromEntries(new URLSearchParams(location.search));
    mutate({ body: { state, code, iss, error } });
  }, [mutate]);

  if (!error) return <AuthHeading title="Connecting your account">This takes a moment.</AuthHeading>;
  return (
    <>
      <AuthHeading title="Your account was not connected" />
      <Callout tone="danger">{error.message}</Callout>
      <Button onClick={() => location.replace(GRANTS_PAGE)}>Back to connected accounts</Button>
    </>
  );
}
