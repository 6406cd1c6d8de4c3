import { type Command, Option } from 'commander';

export interface ServerOptions {
  url: string;
  token?: string;
}

export const NO_TOKEN = 'Give an access token with --token or SLUICE_TOKEN. Create one in the console, under Account.';

/** For a command that talks to a running server. */
export function withServerOptions(command: Command): Command {
  const { PORT = '3000', SLUICE_ADMIN_TOKEN } = process.env;
  return command
    .addOption(
      new Option('--url <address>', 'the running server').env('SLUICE_URL').default(`http://127.0.0.1:${PORT}`),
    )
    .addOption(
      new Option('--token <token>', 'an access token')
        .env('SLUICE_TOKEN')
        .default(SLUICE_ADMIN_TOKEN, 'SLUICE_ADMIN_TOKEN'),
    );
}
