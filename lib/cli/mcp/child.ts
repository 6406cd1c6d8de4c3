import { SdkErrorCode } from '@modelcontextprotocol/client';
import { mcpServerName } from '@/lib/contracts/mcp-servers';

const LAUNCHER = /^(npx|npm|pnpm|yarn|bunx?|node|deno|tsx|uvx?|pipx|python[\d.]*)(\.exe|\.cmd)?$/i;
const SUBCOMMAND = /^(run|exec|dlx|x|-y|--yes|-m|-q|--quiet)$/;
const SANDBOX = /^(bwrap|docker|podman|env|sh|bash|cmd|sudo)(\.exe)?$/i;
const GENERIC = /^(index|main|__main__|server|cli|mcp|dist|build|src|lib|bin|\.*)$/i;

const EXITED = 'it exited before it answered. Run the command by itself to see why.';
const START_FAILURES: Record<string, string> = {
  ENOENT: 'there is no such program. Install it, or give its full path.',
  EACCES: 'it is not executable.',
  EPIPE: EXITED,
  [SdkErrorCode.ConnectionClosed]: EXITED,
};

const segmentsOf = (path: string): string[] => path.split(/[\\/]/);

/** The package or script that a command starts. What a server calls itself is not used, since it could say anything. */
export function nameFromCommand([program = '', ...args]: string[]): string {
  const base = segmentsOf(program).at(-1) ?? '';
  const target = LAUNCHER.test(base) ? args.find((arg) => !SUBCOMMAND.test(arg)) : program;
  const name = segmentsOf(target ?? '')
    .map((segment) => segment.replace(/^@/, '').replace(/(@|==).*$|\.([cm]?[jt]s|py|exe)$/, ''))
    .findLast((segment) => !GENERIC.test(segment))
    ?.replaceAll('.', '-');
  if (name && !SANDBOX.test(base) && mcpServerName.safeParse(name).success) return name;
  throw new Error('Give the server a name with --name: none can be read from this command.');
}

/** What the child gets besides the SDK's few defaults, such as HOME and PATH. */
export function extraEnvironment(given: string[], own: NodeJS.ProcessEnv): Record<string, string> {
  const entries = given.map((entry): [string, string] => {
    const [name = '', ...parts] = entry.split('=');
    if (/^SLUICE_/i.test(name)) throw new Error(`--env ${name}: a server never gets Sluice's own settings.`);
    const value = parts.length > 0 ? parts.join('=') : own[name];
    if (!name || value === undefined)
      throw new Error(`--env ${name}: it is not set. Set it, or write --env NAME=VALUE.`);
    return [name, value];
  });
  return Object.fromEntries(entries);
}

export function describeStartFailure(command: string, error: unknown): string {
  const { code, message } = error as NodeJS.ErrnoException;
  // A search of the PATH also says "permission denied" when it passed a folder that cannot be read.
  const isMissing = code === 'EACCES' && segmentsOf(command).length === 1;
  return `Could not start "${command}": ${START_FAILURES[isMissing ? 'ENOENT' : String(code)] ?? message}`;
}
