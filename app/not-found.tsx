import { Compass } from 'lucide-react';
import type { ReactNode } from 'react';
import { EmptyState } from '@/components/shared/empty-state';
import { ButtonLink } from '@/components/ui/button';

export default function NotFound(): ReactNode {
  return (
    <main className="grid min-h-dvh place-items-center">
      <EmptyState
        icon={Compass}
        title="Page not found"
        description="There is nothing at this address."
        action={<ButtonLink href="/firewall">Go to the overview</ButtonLink>}
      />
    </main>
  );
}
