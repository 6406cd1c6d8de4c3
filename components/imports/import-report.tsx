import type { ReactNode } from 'react';
import { ButtonLink } from '@/components/ui/button';
import { Callout } from '@/components/ui/callout';
import { plural } from '@/lib/client/format';
import type { ImportReport } from '@/lib/contracts/imports';

const NAMES_SHOWN = 10;

function listed(names: string[]): string {
  const more = names.length - NAMES_SHOWN;
  return names.slice(0, NAMES_SHOWN).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

export function UnmatchedKeys({ names }: { names: string[] }): ReactNode {
  return (
    names.length > 0 && (
      <Callout tone="warning" title="Names that match no key">
        {listed(names)}. A key created with such a name takes its history.
      </Callout>
    )
  );
}

export function Report({ report }: { report: ImportReport }): ReactNode {
  const { imported, ignored_columns, unmatched_key_names, calls_without_key } = report;
  return (
    <>
      <Callout
        tone="success"
        title={`Imported ${plural(imported, 'call')}`}
        action={
          <ButtonLink size="sm" href="/firewall/anomalies?window=90d">
            See the findings
          </ButtonLink>
        }
      />
      {calls_without_key > 0 && (
        <Callout title={`${plural(calls_without_key, 'call')} named no key`}>
          They are the baseline of every key, until it has calls of its own.
        </Callout>
      )}
      {ignored_columns.length > 0 && <Callout title="Columns that were ignored">{listed(ignored_columns)}</Callout>}
      <UnmatchedKeys names={unmatched_key_names} />
    </>
  );
}
