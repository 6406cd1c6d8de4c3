'use client';

import { QueryClientProvider } from '@tanstack/react-query';
import { NuqsAdapter } from 'nuqs/adapters/next/app';
import { Tooltip } from 'radix-ui';
import { type ReactNode, useState } from 'react';
import { ConfirmProvider } from '@/components/ui/confirm-dialog';
import { Toaster } from '@/components/ui/toast';
import { createQueryClient } from '@/lib/client/query-client';
import type { Theme } from '@/lib/client/theme';
import { ThemeProvider } from './theme-provider';

export function Providers({ initialTheme, children }: { initialTheme: Theme; children: ReactNode }): ReactNode {
  const [queryClient] = useState(createQueryClient);
  return (
    <NuqsAdapter>
      <QueryClientProvider client={queryClient}>
        <ThemeProvider initial={initialTheme}>
          <Tooltip.Provider delayDuration={250}>
            <ConfirmProvider>{children}</ConfirmProvider>
            <Toaster />
          </Tooltip.Provider>
        </ThemeProvider>
      </QueryClientProvider>
    </NuqsAdapter>
  );
}
