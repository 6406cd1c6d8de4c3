const STORAGE_KEY = 'workspace';
const LINK_PARAM = 'workspace';

let current: string | undefined;

/** Fixed for the life of a page, so that a switch in another tab cannot redirect this tab's edits. */
export function currentWorkspaceId(): string | undefined {
  return current;
}

/**
 * The workspace that the address names, and no other in its place. An address that names none opens in this tab's,
 * else the last one used, else the first.
 */
export function settleWorkspace<Workspace extends { id: string }>(
  workspaces: readonly Workspace[],
): Workspace | undefined {
  const find = (wish: string | null): Workspace | undefined => workspaces.find(({ id }) => id === wish);
  const named = current ?? new URLSearchParams(location.search).get(LINK_PARAM);
  const storages = [sessionStorage, localStorage];
  const chosen = named
    ? find(named)
    : (storages.map((storage) => find(storage.getItem(STORAGE_KEY))).find(Boolean) ?? workspaces[0]);
  if (!chosen) return undefined;
  current = chosen.id;
  for (const storage of storages) storage.setItem(STORAGE_KEY, current);
  return chosen;
}

/** An address that opens in that workspace, whichever one its reader used last. */
export function linkInWorkspace(workspaceId: string, path: string): string {
  const url = new URL(path, location.href);
  url.searchParams.set(LINK_PARAM, workspaceId);
  return url.href;
}

/** Loads a new page, so that nothing cached crosses over. */
export function openWorkspace(workspaceId: string, path = '/firewall'): void {
  location.assign(linkInWorkspace(workspaceId, path));
}
