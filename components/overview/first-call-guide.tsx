'use client';

import { FlaskConical, KeyRound } from 'lucide-react';
import Link from 'next/link';
import type { ReactNode } from 'react';
import { CodeBlock } from '@/components/shared/code-block';
import { PermissionButton } from '@/components/shared/permission-button';
import { Step } from '@/components/shared/step';
import { Button, ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { cn } from '@/components/ui/cn';
import { useApiMutation } from '@/lib/client/hooks';
import { links } from '@/lib/client/links';
import { keyEndpoints } from '@/lib/contracts/keys';
import type { Overview } from '@/lib/contracts/overview';
import { firstCallCommand } from './first-call';
import { useLoadDemo } from './use-load-demo';

interface GuideProps {
  overview: Overview;
  agentKey: string | undefined;
  /** With no key, the one that is shown has been dismissed. */
  onKey: (key?: string) => void;
}

export function FirstCallGuide({ overview: { public_url, has_traffic }, agentKey, onKey }: GuideProps): ReactNode {
  const demo = useLoadDemo();
  const create = useApiMutation(keyEndpoints.create, { onSuccess: ({ key }) => onKey(key) });
  return (
    <div className="grid items-start gap-4 xl:grid-cols-[minmax(0,1fr)_20rem]">
      <Card flush title="Block your first call" description="It takes about a minute.">
        <ol className="divide-y">
          <Step number={1} done title="Start from the baseline policy">
            <p className="text-fg-muted">
              It is already on. It denies destructive commands and unknown tools, and keeps secrets from leaving.{' '}
              <Link href="/firewall/rules" className="link whitespace-nowrap">
                See its rules
              </Link>
            </p>
          </Step>
          <Step number={2} done={Boolean(agentKey)} title="Create a key for your agent">
            <p className="text-fg-muted">
              {agentKey
                ? 'The key is in the command below. It is shown only until you dismiss it or reload.'
                : 'This one may ask about any tool. You can narrow it later.'}
            </p>
            {agentKey ? (
              <Button size="sm" className="self-start" onClick={() => onKey()}>
                I have copied it
              </Button>
            ) : (
              <PermissionButton
                permission="keys:write"
                variant="primary"
                icon={KeyRound}
                className="self-start"
                loading={create.isPending}
                onClick={() => create.mutate({ body: { name: 'First agent', scopes: ['tool:*'] } })}
              >
                Create a key
              </PermissionButton>
            )}
          </Step>
          <Step number={3} done={has_traffic} title="Ask about a dangerous call">
            <p className="text-fg-muted">
              Paste this into a terminal. Sluice only judges the command; nothing runs it.
            </p>
            <CodeBlock code={firstCallCommand(public_url, agentKey)} label="the first call" wrap />
            <div role="status" className="flex flex-wrap items-center gap-2 text-fg-muted">
              <span
                className={cn('size-2 rounded-full', has_traffic ? 'bg-chart-green' : 'animate-pulse bg-chart-amber')}
              />
              {has_traffic ? 'Your call arrived.' : 'Waiting for the first call…'}
              {has_traffic && (
                <ButtonLink variant="primary" href={links.events()} className="ml-auto">
                  See the verdict
                </ButtonLink>
              )}
            </div>
          </Step>
        </ol>
      </Card>
      <div className="grid gap-4 sm:max-xl:grid-cols-2">
        <Card title="Look around first">
          <p className="mb-3 text-fg-muted">
            Simulated agents work for a day in a separate workspace, and a few of them misbehave.
          </p>
          <PermissionButton permission="workspace:create" icon={FlaskConical} loading={demo.busy} onClick={demo.load}>
            Load a demo
          </PermissionButton>
        </Card>
        <Card title="Have an agent ready?">
          <p className="mb-3 text-fg-muted">Connect it through the SDK, the model relay, MCP or a Claude Code hook.</p>
          <ButtonLink href="/firewall/connect">Connect an agent</ButtonLink>
        </Card>
      </div>
    </div>
  );
}
