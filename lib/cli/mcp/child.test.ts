import { expect, it } from 'vitest';
import { describeStartFailure, extraEnvironment, nameFromCommand } from './child';

it.each([
  ['npx -y @modelcontextprotocol/server-filesystem@1.2.0 /work', 'server-filesystem'],
  ['npx @playwright/mcp@latest', 'playwright'],
  ['uvx mcp-server-fetch==1.0', 'mcp-server-fetch'],
  ['python3.12 -m weather.server', 'weather-server'],
  ['/usr/bin/node /opt/notes/dist/index.js --stdio', 'notes'],
  ['./bin/github-mcp-server stdio', 'github-mcp-server'],
])('names %s', (command, name) => expect(nameFromCommand(command.split(' '))).toBe(name));

it.each(['node index.js', 'docker run -i notes', 'bwrap --unshare-all node x.js', 'uv --directory /x run y'])(
  'asks for a name for %s',
  (command) => expect(() => nameFromCommand(command.split(' '))).toThrow('--name'),
);

it('passes only the variables that are named', () => {
  expect(extraEnvironment(['A', 'B=x=y'], { A: '1', C: '3' })).toEqual({ A: '1', B: 'x=y' });
  expect(() => extraEnvironment(['D'], {})).toThrow('--env D: it is not set');
  expect(() => extraEnvironment(['SLUICE_API_KEY'], { SLUICE_API_KEY: 'k' })).toThrow('never gets');
});

it('tells a program that is not on the PATH from a file that cannot be run', () => {
  expect(describeStartFailure('absent', { code: 'EACCES' })).toContain('no such program');
  expect(describeStartFailure('./notes.txt', { code: 'EACCES' })).toContain('not executable');
});
