import { type Command, Option } from 'commander';
import { withServerOptions } from '../server-options';
import type { ReplayOptions } from './replay';

export function addReplayCommand(program: Command): void {
  withServerOptions(program.command('replay'))
    .description('send recorded runs through a running server')
    .argument('<file...>', 'JSON Lines, plain or gzipped, one run a line')
    .addOption(
      new Option('--key <key>', 'an agent key; without one, the token makes a temporary key').env('SLUICE_API_KEY'),
    )
    .option('--enforce', 'the temporary key holds and denies, instead of observing')
    .option('--register', 'first register unknown tools, with tiers proposed from their names')
    .option('--prefix <text>', 'goes before each run id, to keep a second replay apart', '')
    .option('--json', 'print the summary as JSON')
    .action(async (files: string[], options: ReplayOptions) => (await import('./replay')).replay(files, options));
}
