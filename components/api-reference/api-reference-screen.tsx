'use client';

import { useQuery } from '@tanstack/react-query';
import { FileJson } from 'lucide-react';
import { parseAsString, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { PageHeader } from '@/components/shared/page-header';
import { QueryState } from '@/components/shared/query-state';
import { ButtonLink } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { SearchInput } from '@/components/ui/input';
import { sendApi } from '@/lib/client/api';
import { type OpenApiDocument, openApiEndpoint } from '@/lib/contracts/openapi';
import { type ListedOperation, OperationRow } from './operation-row';

const address = { search: parseAsString.withDefault(''), operation: parseAsString };

function findOperations({ paths }: OpenApiDocument, search: string): ListedOperation[] {
  const words = search.toLowerCase().split(/\s+/);
  const forAgents = ({ security }: ListedOperation): number => Number(security.some((scheme) => 'agentKey' in scheme));
  return Object.entries(paths)
    .flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, operation]) => ({ ...operation, path, method: method.toUpperCase() })),
    )
    .filter(({ method, path, summary }) =>
      words.every((word) => `${method} ${path} ${summary}`.toLowerCase().includes(word)),
    )
    .sort((a, b) => forAgents(b) - forAgents(a) || a.tags[0].localeCompare(b.tags[0]));
}

export function ApiReferenceScreen(): ReactNode {
  const [{ search, operation: openId }, setAddress] = useQueryStates(address);
  const query = useQuery({
    queryKey: [openApiEndpoint.path],
    staleTime: Infinity,
    queryFn: async () => (await (await sendApi(openApiEndpoint)).json()) as OpenApiDocument,
    select: (api) => ({ api, items: findOperations(api, search) }),
  });
  return (
    <>
      <PageHeader
        title="API reference"
        description={query.data?.api.info.description}
        actions={
          <ButtonLink href={openApiEndpoint.path} target="_blank" prefetch={false} icon={FileJson}>
            OpenAPI 3.1
          </ButtonLink>
        }
      />
      <SearchInput
        aria-label="Search the API"
        placeholder="Search by path or purpose"
        value={search}
        onChange={({ target }) => void setAddress({ search: target.value, operation: null })}
      />
      <QueryState query={query} onClearFilters={() => void setAddress(null)}>
        {({ api, items }) =>
          [...new Set(items.map(({ tags }) => tags[0]))].map((tag) => (
            <Card key={tag} flush title={tag}>
              <ul className="divide-y">
                {items
                  .filter(({ tags }) => tags[0] === tag)
                  .map((operation) => {
                    const id = operation.operationId;
                    const toggle = (): void => void setAddress({ operation: id === openId ? null : id });
                    return (
                      <OperationRow key={id} operation={operation} api={api} open={id === openId} onToggle={toggle} />
                    );
                  })}
              </ul>
            </Card>
          ))
        }
      </QueryState>
    </>
  );
}
