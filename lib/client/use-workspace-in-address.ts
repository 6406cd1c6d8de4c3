import { usePathname } from 'next/navigation';
import { useQueryState } from 'nuqs';
import { useEffect } from 'react';
import { linkInWorkspace, WORKSPACE_PARAM } from './current-workspace';

const LINK_TO_A_PAGE = 'a[href^="/"]:not([href^="//"], [href^="/api/"], [href^="/."])';

/** Keeps `?workspace=` in every address that can leave this tab, so that no screen has to add it. */
export function useWorkspaceInAddress(workspaceId: string): void {
  const [named, setNamed] = useQueryState(WORKSPACE_PARAM);
  const pathname = usePathname();

  useEffect(() => {
    if (!named) void setNamed(workspaceId);
  }, [named, pathname, setNamed, workspaceId]);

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
