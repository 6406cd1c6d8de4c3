import { makeProse, sentence, term } from './prose';
import { oneOf, piecesUpTo, type Random, seeded, times } from './random';
import { identifier, makeSource, sourcePath } from './source';

export const PROJECT = '/home/dev/shop';

export interface Offer {
  name: string;
  description: string;
  parameters: object;
}

export interface Call {
  id: string;
  name: string;
  arguments: Record<string, string>;
}

/** What the model said and called, and what the tool returned. */
export interface Step {
  text: string;
  call: Call;
  result: string;
}

/** A conversation in no protocol's form. */
export interface Session {
  id: string;
  system: string;
  tools: Offer[];
  task: string;
  steps: Step[];
}

const BUILT_IN = ['Read', 'Grep', 'Edit', 'Bash', 'Write', 'Glob'];
const naming = seeded(11);
export const ADDED_TOOLS = times(34, (index) => `${term(naming)}_${oneOf(naming, ['list', 'get', 'update'])}_${index}`);

const TOOLS = [...BUILT_IN, ...ADDED_TOOLS].map((name, index): Offer => {
  const field = (): [string, object] => [term(naming), { type: 'string', description: sentence(naming) }];
  const properties = Object.fromEntries(times(2 + naming(5), field));
  return { name, description: makeProse(300 + naming(1400), index + 1), parameters: { type: 'object', properties } };
});
const SYSTEM = makeProse(15_000, 13);

const hashOf = (text: string): number =>
  [...text].reduce((hash, letter) => (hash * 31 + letter.charCodeAt(0)) % 2e9, 7);

/** The model's side of a turn. The mock provider works it out for itself, so that it agrees with the history that follows. */
export function turnOf(session: string, turn: number): Omit<Step, 'result'> {
  const random = seeded(1 + hashOf(`${turn} ${session}`));
  const file_path = `${PROJECT}/${sourcePath(random)}`;
  const [name, args] = oneOf<() => [string, Call['arguments']]>(random, [
    () => ['Read', { file_path }],
    () => ['Read', { file_path }],
    () => ['Grep', { pattern: identifier(random) }],
    () => ['Bash', { command: `npx vitest run ${sourcePath(random)} 2>&1 | tail -n ${20 + random(80)}` }],
    () => ['Edit', { file_path, old_string: identifier(random), new_string: `${identifier(random)}Safely` }],
  ])();
  return { text: sentence(random), call: { id: `call_${session}_${turn}`, name, arguments: args } };
}

function resultOf(tool: string, length: number, random: Random): string {
  if (tool === 'Read') return makeSource(length * 1.7, 1 + random(2e9));
  if (tool === 'Edit') return `The file has been updated:\n${makeSource(length / 5, 1 + random(2e9))}`;
  const line = (): string =>
    tool === 'Grep'
      ? `${sourcePath(random)}:${random(900)}:  const ${term(random)} = ${identifier(random)}();\n`
      : ` ✓ ${sourcePath(random)} > ${term(random)} ${term(random)} ${random(300)}ms\n`;
  return piecesUpTo(length * 0.6, line).join('');
}

/** A coding agent at work: 80 KB of instructions and 40 tools, then results of about `resultLength` each. */
export function makeSession(id: string, turns: number, resultLength: number): Session {
  const random = seeded(1 + hashOf(id));
  const steps = times(turns, (turn) => {
    const said = turnOf(id, turn);
    return { ...said, result: resultOf(said.call.name, resultLength / 2 + random(resultLength), random) };
  });
  return { id, system: SYSTEM, tools: TOOLS, task: `Session ${id}: fix the failing tests. ${sentence(random)}`, steps };
}

/** The session that a request's first user message names. */
export const sessionIn = (request: Buffer): string | undefined => {
  const at = request.indexOf('"Session ');
  return at < 0 ? undefined : /^"Session (\w+):/.exec(request.toString('utf8', at, at + 100))?.[1];
};
