'use client';

import { parseAsString, parseAsStringLiteral, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { PageHeader } from '@/components/shared/page-header';
import { QueryState } from '@/components/shared/query-state';
import { Step } from '@/components/shared/step';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { useCan } from '@/lib/client/account';
import { useApi } from '@/lib/client/hooks';
import { eventEndpoints } from '@/lib/contracts/events';
import { keyEndpoints } from '@/lib/contracts/keys';
import { LIMITS } from '@/lib/contracts/limits';
import { overviewEndpoints } from '@/lib/contracts/overview';
import { Arrival } from './arrival';
import { EnforceGuide } from './enforce-guide';
import { type IssuedKey, IssuedKeys, keepIssuedKeys, useIssuedKeys } from './issued-keys';
import { whyUnfit } from './key-fit';
import { KeyStep } from './key-step';
import { LaptopSteps } from './laptop-steps';
import { Prerequisite, useLacking } from './prerequisite';
import { WaySnippet } from './way-snippet';
import { WAY_IDS, WAYS } from './ways';

const address = { way: parseAsStringLiteral(WAY_IDS).withDefault('openai'), key: parseAsString };

export function ConnectScreen(): ReactNode {
  const [{ way, key: keyId }, setAddress] = useQueryStates(address);
  const issued = useIssuedKeys();
  const lacking = useLacking(way);
  const overview = useApi(overviewEndpoints.get, {});
  const keys =
    useApi(
      keyEndpoints.list,
      { query: { status: 'active', limit: LIMITS.pageSize } },
      { enabled: useCan()('keys:read') },
    ).data?.items ?? [];
  // An empty id asks for a new key, even while the last one made is on show.
  const agentKey = keys.find(({ id }) => id === (keyId ?? issued.at(-1)?.id));
  const unfit = agentKey && whyUnfit(agentKey, way);
  const obstacle = lacking ? `Sluice has no ${lacking}` : unfit && `this key ${unfit}`;
  const newest = agentKey ? { query: { key_id: agentKey.id, type: 'decision,model_call', limit: 1 } } : null;
  const event = useApi(eventEndpoints.list, newest, { refreshMs: 2000 }).data?.items[0];

  function onIssued(key: IssuedKey): void {
    keepIssuedKeys([...issued, key]);
    void setAddress({ key: key.id });
  }

  return (
    <>
      <PageHeader title="Connect" description="Put Sluice in front of an agent, new or already in production." />
      <Card flush>
        <ol className="divide-y">
          <Step number={1} done={Boolean(agentKey) && !lacking} title="Choose a way in">
            <div role="group" aria-label="Way in" className="flex flex-wrap gap-2">
              {WAY_IDS.map((id) => (
                <Button
                  key={id}
                  aria-pressed={id === way}
                  className="aria-pressed:border-accent aria-pressed:bg-accent-soft aria-pressed:text-accent"
                  onClick={() => void setAddress({ way: id })}
                >
                  {WAYS[id].label}
                </Button>
              ))}
            </div>
            <p className="text-fg-muted">{WAYS[way].about}</p>
            <Prerequisite way={way} />
          </Step>
          {way === 'coding-agents' ? (
            <LaptopSteps />
          ) : (
            <>
              <Step number={2} done={Boolean(agentKey) && !unfit} title="Give the agent a key">
                <KeyStep
                  way={way}
                  keys={keys}
                  chosen={agentKey}
                  onChoose={(key) => void setAddress({ key })}
                  onIssued={onIssued}
                />
                <IssuedKeys onDismiss={() => void setAddress({ key: keyId ?? agentKey?.id })} />
              </Step>
              <Step number={3} done={Boolean(event)} title="Point it at Sluice">
                <p className="text-fg-muted">{WAYS[way].instruction}</p>
                <QueryState query={overview}>
                  {({ public_url }) => <WaySnippet way={way} url={public_url} />}
                </QueryState>
              </Step>
              <Step number={4} done={Boolean(event)} title="Make a call">
                <div role="status">
                  {agentKey ? (
                    <Arrival event={event} obstacle={obstacle} />
                  ) : (
                    <p className="text-fg-muted">It shows here as it arrives, once you have chosen a key.</p>
                  )}
                </div>
              </Step>
              {agentKey && event && <EnforceGuide key={agentKey.id} agentKey={agentKey} firstNumber={5} />}
            </>
          )}
        </ol>
      </Card>
    </>
  );
}
