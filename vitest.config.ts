import { defineConfig } from 'vitest/config';

const exclude = ['**/node_modules/**', '.*/**', 'dist/**', 'e2e/**'];

const integration = (name: string) => ({
  extends: true as const,
  test: { name, include: ['**/*.int.test.ts'], exclude, globalSetup: 'test/global-setup.ts' },
});

export default defineConfig({
  resolve: { alias: { '@': import.meta.dirname } },
  oxc: { jsx: { runtime: 'automatic' } },
  test: {
    // These only catch hangs; speed is measured in bench/.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    teardownTimeout: 60_000,
    projects: [
      {
        extends: true,
        test: {
          name: 'unit',
          include: ['**/*.test.{ts,tsx}'],
          exclude: [...exclude, '**/*.{int,system,package}.test.ts'],
        },
      },
      integration('postgres'),
      integration('embedded'),
      { extends: true, test: { name: 'package', include: ['**/*.package.test.ts'], exclude } },
      {
        extends: true,
        test: { name: 'system', include: ['**/*.system.test.ts'], exclude, globalSetup: 'test/global-setup.ts' },
      },
    ],
  },
});
