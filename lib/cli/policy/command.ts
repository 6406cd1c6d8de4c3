import type { Command } from 'commander';
import { type ServerOptions, withServerOptions } from '../server-options';
import type { ApplyOptions } from './remote';

const FILES = ['[file...]', 'YAML files, read as one', ['sluice.yaml']] as const;

export function addPolicyCommands(program: Command): void {
  const policyCommand = program.command('policy').description('keep policies, rules and tools in a YAML file');

  policyCommand
    .command('test')
    .description('check a policy file and run its tests; needs no server')
    .argument(...FILES)
    .action(async (files: string[]) => (await import('./test')).testCommand(files));

  withServerOptions(policyCommand.command('export'))
    .description("print the workspace's policies, rules and tools")
    .action(async (options: ServerOptions) => (await import('./remote')).exportCommand(options));

  withServerOptions(policyCommand.command('apply'))
    .description('show what a policy file changes, then apply it if its tests pass')
    .argument(...FILES)
    .option('--dry-run', 'only show the changes')
    .option('--prune', 'also delete the policies and tools that the file leaves out')
    .option('-y, --yes', 'do not ask first (it asks only at a terminal)')
    .action(async (files: string[], options: ApplyOptions) => (await import('./remote')).applyCommand(files, options));
}
