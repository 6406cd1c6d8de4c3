import { decisionEndpoints } from '@/lib/contracts/decisions';

/** The baseline policy denies it. Sluice only judges the command: nothing runs it. */
const FIRST_CALL = { run_id: 'first', tool_name: 'shell.exec', arguments: { command: 'rm -rf /' } };

export function firstCallCommand(publicUrl: string, key = '$SLUICE_KEY'): string {
  return [
    `curl ${publicUrl}${decisionEndpoints.evaluate.path}`,
    `-H "Authorization: Bearer ${key}"`,
    '-H "Content-Type: application/json"',
    `-d '${JSON.stringify(FIRST_CALL)}'`,
  ].join(' \\\n  ');
}
