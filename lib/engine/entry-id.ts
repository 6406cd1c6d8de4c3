type Prefix = 'dec' | 'evt' | 'apr';

/** Ids spell out a workspace and a log position, so finding one needs no index and a foreign one finds nothing. */
export function idAt(prefix: Prefix, workspaceId: string, seq: number): string {
  return `${prefix}_${workspaceId.slice(3)}${seq.toString(36)}`;
}

export function entryId(workspaceId: string, entry: { type: string; seq: number }): string {
  return idAt(entry.type === 'decision' ? 'dec' : 'evt', workspaceId, entry.seq);
}

export function seqOf(workspaceId: string, id: string): number | undefined {
  const [, rest = ''] = /^(?:dec|evt|apr)_([0-9a-z]+)$/.exec(id) ?? [];
  const workspace = workspaceId.slice(3);
  if (!rest.startsWith(workspace)) return undefined;
  const position = rest.slice(workspace.length);
  return /^[1-9a-z][0-9a-z]{0,9}$/.test(position) ? parseInt(position, 36) : undefined;
}
