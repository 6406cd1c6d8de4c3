import { capital, link, sentence, term } from './prose';
import { oneOf, piecesUpTo, type Random, seeded, times } from './random';

const VERBS = ['get', 'load', 'parse', 'build', 'find', 'update', 'render', 'check', 'to', 'with'];

export const identifier = (random: Random): string => oneOf(random, VERBS) + capital(term(random));
export const sourcePath = (random: Random): string => `src/${term(random)}/${term(random)}-${term(random)}.ts`;

function expression(random: Random): string {
  return oneOf(random, [
    () => `${term(random)}.${term(random)}`,
    () => `${identifier(random)}(${term(random)}, ${random(1000)})`,
    () => `${term(random)}.map((item) => item.${term(random)} * ${random(100)})`,
    () => `{ ${term(random)}: '${term(random)}', ${term(random)}: 0x${random(1e9).toString(16)} }`,
    () => `\`${term(random)} \${${term(random)}} ${term(random)}\``,
  ])();
}

function statement(random: Random): string {
  if (random(100) === 0) return `await fetch('${link(random)}');`;
  return oneOf(random, [
    () => `const ${term(random)} = ${expression(random)};`,
    () => `const ${term(random)} = await ${identifier(random)}(${expression(random)});`,
    () => `if (!${term(random)}) throw new Error("${term(random)} is missing");`,
    () => `for (const item of ${term(random)}) {\n    ${term(random)}.push(${expression(random)});\n  }`,
    () => `// ${sentence(random)}`,
  ])();
}

function declaration(random: Random): string {
  const body = times(2 + random(10), () => `  ${statement(random)}\n`).join('');
  const head = `export async function ${identifier(random)}(${term(random)}: ${capital(term(random))})`;
  return random(6) === 0
    ? `import { ${identifier(random)} } from '@/${sourcePath(random)}';\n`
    : `/** ${sentence(random)} */\n${head} {\n${body}  return ${expression(random)};\n}\n\n`;
}

/** TypeScript, in whole declarations. */
export function makeSource(length: number, seed: number): string {
  const random = seeded(seed);
  return piecesUpTo(length, () => declaration(random)).join('');
}
