const WIDTH = 30;
/** A log that is not a terminal gets a line at each of this many steps. */
const LOGGED_STEPS = 10;

/** Returns the function to call as each run ends. */
export function progressBar(total: number): () => void {
  const { stderr } = process;
  let done = 0;
  return () => {
    const step = (count: number): number => Math.floor((count / total) * LOGGED_STEPS);
    done++;
    const filled = Math.round((Math.min(done, total) / total) * WIDTH);
    const bar = `[${'#'.repeat(filled).padEnd(WIDTH, '.')}] ${done}/${total} runs`;
    if (stderr.isTTY) stderr.write(`\r${bar}${done === total ? '\n' : ''}`);
    else if (step(done) > step(done - 1)) stderr.write(`${bar}\n`);
  };
}
