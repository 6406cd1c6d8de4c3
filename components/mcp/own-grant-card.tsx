import type { ReactNode } from 'react';
import { Card } from '@/components/ui/card';
import { useWholeList } from '@/lib/client/use-whole-list';
import { mcpGrantEndpoints } from '@/lib/contracts/mcp-grants';
import { GrantRow } from './grant-row';

export function OwnGrantCard({ serverId }: { serverId: string }): ReactNode {
  const grant = useWholeList(mcpGrantEndpoints.list).data?.items.find(({ server_id }) => server_id === serverId);
  if (!grant) return null;
  return (
    <Card title="Your account there">
      <p className="text-fg-muted">Each person connects their own. A sync reads the tools as the Admin who asks.</p>
      <GrantRow grant={grant} />
    </Card>
  );
}
