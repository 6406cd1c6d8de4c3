import { addLaptopCommands } from './laptop/command';
import { addMcpCommands } from './mcp/command';
import { addPolicyCommands } from './policy/command';
import { newProgram } from './program';
import { addReplayCommand } from './replay/command';
import { reportFailure } from './report-failure';
import { type ServerOptions, withServerOptions } from './server-options';

// Actions import their code when they run, so that a quick command never loads the server.
const program = newProgram();

program
  .command('start')
  .description('migrate the database, then serve the API and the console')
  .option('--no-console', 'serve the API alone')
  .option('--dev', 'compile pages on demand (in a source checkout)')
  .action(async (options: { console: boolean; dev?: boolean }) => (await import('./start')).start(options));

program
  .command('backup')
  .description('write the whole database to one file (stop the server first if the database is embedded)')
  .argument('<file>', 'the file to create, such as sluice.backup')
  .action(async (file: string) => (await import('./maintenance')).backupCommand(file));

program
  .command('restore')
  .description('fill an empty database from a backup')
  .argument('<file>', 'a file made by "sluice backup"')
  .action(async (file: string) => (await import('./maintenance')).restoreCommand(file));

program
  .command('move-to-postgres')
  .description('move the embedded database into an empty PostgreSQL database')
  .argument('[url]', 'where to move it (default: DATABASE_URL)')
  .action(async (url?: string) => (await import('./maintenance')).moveCommand(url));

program
  .command('rotate-secret')
  .description('replace the root secret with SLUICE_NEW_SECRET, or with a generated one')
  .action(async () => (await import('./maintenance')).rotateSecretCommand());

const admin = program.command('admin').description("recover access, with the server's environment");

admin
  .command('reset-link')
  .description('print a one-time link with which an account chooses a new password, while the server runs')
  .argument('<email>', "the account's email")
  .option('--remove-second-factor', 'for someone who has lost their authenticator and their recovery codes')
  .action(async (email: string, options: { removeSecondFactor?: boolean }) =>
    (await import('./admin')).resetLinkCommand(email, options),
  );

admin
  .command('reset-password')
  .description('give an account a new random password (stop the server first if the database is embedded)')
  .argument('<email>', "the account's email")
  .action(async (email: string) => (await import('./admin')).resetPasswordCommand(email));

withServerOptions(program.command('demo'))
  .description('fill a new workspace by driving simulated agents through the firewall')
  .action(async (options: ServerOptions) => (await import('./demo')).demoCommand(options));

program
  .command('rotate-signing-key')
  .description('sign receipts and checkpoints with a new key (stop the server first if the database is embedded)')
  .action(async () => (await import('./signing-key')).rotateSigningKeyCommand());

program
  .command('audit')
  .description('work with exported evidence')
  .command('verify')
  .description('check an exported log or run bundle, with no server')
  .argument('<file>', 'the export, plain or gzipped')
  .option('--jwks <file>', "a copy of the server's /.well-known/jwks.json that you trust")
  .option('--json', 'print the result as JSON')
  .action(async (file: string, options: { jwks?: string; json?: boolean }) =>
    (await import('./audit')).verifyCommand(file, options),
  );

addReplayCommand(program);
addLaptopCommands(program);
addMcpCommands(program);
addPolicyCommands(program);

await program.parseAsync().catch(reportFailure);
