import { term } from './prose';
import { oneOf, piecesUpTo, type Random, seeded } from './random';
import { identifier, makeSource, sourcePath } from './source';

/** What coding agents run all day. These are text for a verdict, and nothing runs them. */
function line(random: Random): string {
  return oneOf(random, [
    () => `git diff --stat HEAD~${1 + random(5)} -- ${sourcePath(random)}`,
    () => `grep -rn "${identifier(random)}" src --include='*.ts' | head -n ${10 + random(40)}`,
    () => `npx vitest run ${sourcePath(random)} 2>&1 | tail -n 40`,
    () => `mkdir -p build/${term(random)} && cp ${sourcePath(random)} build/${term(random)}.ts`,
    () => `sed -i 's/${identifier(random)}/${identifier(random)}/g' ${sourcePath(random)}`,
    () => `for file in src/${term(random)}/*.ts; do wc -l "$file"; done | sort -n`,
    () => `if [ -f ${sourcePath(random)} ]; then echo "${term(random)}: $(date +%s)" >> notes.log; fi`,
  ])();
}

function python(length: number, random: Random): string {
  const step = (): string =>
    `${term(random)}_text = Path("${sourcePath(random)}").read_text()\n` +
    `print(len([line for line in ${term(random)}_text.splitlines() if "${term(random)}" in line]))\n`;
  return `from pathlib import Path\n${piecesUpTo(length, step).join('')}`;
}

export const COMMANDS = {
  'shell lines': (length, seed) => {
    const random = seeded(seed);
    return piecesUpTo(length, () => `${line(random)}\n`).join('');
  },
  'a file written by a here-document': (length, seed) =>
    `cat > ${sourcePath(seeded(seed))} <<'EOF'\n${makeSource(length, seed)}EOF`,
  'inline Python': (length, seed) => `python3 - <<'EOF'\n${python(length, seeded(seed))}EOF`,
} satisfies Record<string, (length: number, seed: number) => string>;
