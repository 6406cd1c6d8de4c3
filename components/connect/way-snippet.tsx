'use client';

import { parseAsString, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { CodeBlock } from '@/components/shared/code-block';
import { Select } from '@/components/ui/select';
import { type Framework, FRAMEWORKS } from './framework-snippets';
import { installPythonSdk } from './python-snippets';
import { installSdk, SNIPPETS, type WayId } from './snippets';

/** The code of a way in: for a bare client, or for one of the Python frameworks that can take that way. */
export function WaySnippet({ way, url }: { way: WayId; url: string }): ReactNode {
  const [chosen, choose] = useQueryState('framework', parseAsString);
  const bySdk = way === 'python';
  const offered = Object.entries<Framework>(FRAMEWORKS).filter(([, { protocol }]) => bySdk || protocol === way);
  const [id = '', framework] = offered.find(([each]) => each === chosen) ?? [];
  const install = [
    way === 'sdk' && installSdk(url),
    framework && `pip install ${framework.packages}`,
    bySdk && installPythonSdk(url),
  ].filter(Boolean);
  const options = [
    { value: '', label: bySdk ? 'Any function' : 'JavaScript client' },
    ...offered.map(([value, { label }]) => ({ value, label: bySdk ? label : `${label} (Python)` })),
  ];
  return (
    <>
      {offered.length > 0 && (
        <div className="max-w-xs">
          <Select aria-label="Framework" value={id} options={options} onValueChange={(to) => void choose(to || null)} />
        </div>
      )}
      {install.length > 0 && <CodeBlock code={install.join('\n')} label="the install commands" />}
      <CodeBlock code={framework?.[bySdk ? 'sdk' : 'relay'](url) ?? SNIPPETS[way](url)} label="the snippet" />
    </>
  );
}
