import Image from 'next/image';
import type { ReactNode } from 'react';

export default function AuthLayout({ children }: { children: ReactNode }): ReactNode {
  return (
    <main className="mx-auto flex min-h-dvh w-full max-w-100 flex-col gap-6 px-4 pt-[12dvh] pb-10">
      <div className="flex items-center justify-center gap-2 text-lg font-semibold tracking-tight">
        <Image src="/icon.svg" alt="" width={28} height={28} loading="eager" />
        Sluice
      </div>
      <div className="flex flex-col gap-4 rounded-xl border bg-surface p-6 shadow-xs">{children}</div>
    </main>
  );
}
