import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { hasPostgres } from './scripts/checks/find-programs.js';
import { testsForBothDatabases } from './test/both-databases.js';

const exclude = ['**/node_modules/**', '.*/**', 'dist/**', 'e2e/**'];
const INTEGRATION = ['**/*.int.test.ts'];

/** The product runs in another process here, so test files can share the modules that they import. */
const withServers = (name: string, include: string[]) => ({
  extends: true as const,
  test: { name, include, exclude, globalSetup: 'test/global-setup.ts', isolate: false },
});

export default defineConfig({
  resolve: { alias: { '@': import.meta.dirname } },
  oxc: { jsx: { runtime: 'automatic' } },
  test: {
    // These only catch hangs; speed is measured in bench/.
    testTimeout: 600_000,
    hookTimeout: 600_000,
    teardownTimeout: 60_000,
    // Vitest would leave a core free, but these workers mostly wait for servers. Many more would swamp the shared one.
    maxWorkers: Math.min(availableParallelism() + 1, 6),
    silent: 'passed-only',
    slowTestThreshold: 10_000,
    projects: [
      {
        extends: true,
        test: {
          name: 'unit',
          // Importing the engine takes longer than most files' tests.
          isolate: false,
          include: ['**/*.test.{ts,tsx}'],
          exclude: [...exclude, '**/*.{int,system,endurance,llama,clients,package}.test.ts'],
        },
      },
      withServers('postgres', INTEGRATION),
      withServers('embedded', hasPostgres() && !process.env.EMBEDDED_ALL ? testsForBothDatabases() : INTEGRATION),
      withServers('system', ['**/*.system.test.ts']),
      withServers('endurance', ['**/*.endurance.test.ts']),
      withServers('llama', ['**/*.llama.test.ts']),
      withServers('clients', ['**/*.clients.test.ts']),
      { extends: true, test: { name: 'package', include: ['**/*.package.test.ts'], exclude } },
    ],
  },
});
