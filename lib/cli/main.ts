#!/usr/bin/env node
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { Command } from 'commander';
import { packageRoot } from '@/lib/server/package-root';
import { reportFailure } from './report-failure';

const { version } = JSON.parse(readFileSync(path.join(packageRoot, 'package.json'), 'utf8')) as { version: string };

// Actions import their code when they run, so that a quick command never loads the server.
const program = new Command('sluice')
  .description('A firewall for AI agents: judges every tool call before it runs.')
  .version(version)
  .enablePositionalOptions()
  .showHelpAfterError('Add --help to see how the command is used.')
  .exitOverride();

program
  .command('start')
  .description('migrate the database, then serve the API and the console')
  .option('--no-console', 'serve the API alone')
  .option('--dev', 'compile pages on demand (in a source checkout)')
  .action(async (options: { console: boolean; dev?: boolean }) => (await import('./start')).start(options));

await program.parseAsync().catch(reportFailure);
