'use client';

import { useRouter } from 'next/navigation';
import { useCallback, useEffect } from 'react';
import { useConfirm } from '@/components/ui/confirm-dialog';

function linkLeavingPage(event: MouseEvent): HTMLAnchorElement | undefined {
  if (event.metaKey || event.ctrlKey || event.shiftKey || !(event.target instanceof Element)) return undefined;
  const link = event.target.closest('a');
  const leaves = link?.origin === location.origin && link.pathname !== location.pathname;
  return leaves && !link.target && !link.hasAttribute('download') ? link : undefined;
}

/**
 * While `dirty`, asks before a link, the Back button, a reload or closing the tab loses the edits.
 * The returned function puts the same question before any other way out, such as closing a dialog.
 */
export function useUnsavedGuard(dirty: boolean): (leave: () => void) => void {
  const confirm = useConfirm();
  const router = useRouter();

  const guard = useCallback(
    (leave: () => void): void => {
      if (!dirty) return leave();
      void confirm({
        title: 'Discard your changes?',
        description: 'You have edits that are not saved.',
        confirmLabel: 'Discard',
        destructive: true,
      }).then((agreed) => agreed && leave());
    },
    [confirm, dirty],
  );

  useEffect(() => {
    if (!dirty) return undefined;
    const listening = new AbortController();
    const options = { capture: true, signal: listening.signal };

    function onClick(event: MouseEvent): void {
      const link = linkLeavingPage(event);
      if (!link) return;
      event.preventDefault();
      event.stopPropagation();
      guard(() => router.push(link.pathname + link.search + link.hash));
    }

    function onNavigate(event: NavigateEvent): void {
      const { key, url } = event.destination;
      if (event.navigationType !== 'traverse' || !event.cancelable || new URL(url).pathname === location.pathname)
        return;
      event.preventDefault();
      guard(() => {
        listening.abort();
        navigation.traverseTo(key);
      });
    }

    window.addEventListener('beforeunload', (event) => event.preventDefault(), options);
    document.addEventListener('click', onClick, options);
    if ('navigation' in window) navigation.addEventListener('navigate', onNavigate, options);
    return () => listening.abort();
  }, [dirty, guard, router]);

  return guard;
}
