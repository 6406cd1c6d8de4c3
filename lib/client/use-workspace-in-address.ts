import { useEffect, useLayoutEffect } from 'react';
import { linkInWorkspace } from './current-workspace';

const LINK_TO_A_PAGE = 'a[href^="/"]:not([href^="//"], [href^="/api/"], [href^="/."])';

/** Keeps `?workspace=` in every address that can leave this tab, so that no screen has to add it. */
export function useWorkspaceInAddress(workspaceId: string): void {
  // Added as the router writes each address. Correcting it afterwards would cancel a navigation that had just begun.
  useLayoutEffect(() => {
    const { pushState, replaceState } = history;
    function naming(write: History['pushState']): History['pushState'] {
      return (state, unused, url) =>
        write.call(history, state, unused, linkInWorkspace(workspaceId, String(url ?? location.href)));
    }
    Object.assign(history, { pushState: naming(pushState), replaceState: naming(replaceState) });
    history.replaceState(history.state, '');
    return () => void Object.assign(history, { pushState, replaceState });
  }, [workspaceId]);

  // A link that is copied, dragged or opened in another tab never passes through the address bar.
  useEffect(() => {
    function nameWorkspace({ target }: Event): void {
      const link = target instanceof Element ? target.closest<HTMLAnchorElement>(LINK_TO_A_PAGE) : null;
      if (link) link.href = linkInWorkspace(workspaceId, link.href);
    }
    const listening = new AbortController();
    for (const type of ['pointerdown', 'focusin'])
      document.addEventListener(type, nameWorkspace, { capture: true, signal: listening.signal });
    return () => listening.abort();
  }, [workspaceId]);
}
