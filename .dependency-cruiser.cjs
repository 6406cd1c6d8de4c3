const TESTS = '\\.test\\.tsx?$';

/** Source under `from` may import, of the project's own code, only what lies under `allowed`. */
const only = (name, from, allowed) => ({
  name,
  severity: 'error',
  from: { path: from, pathNot: TESTS },
  to: { path: '^(app|components|lib|scripts|bench|test|e2e)/', pathNot: allowed },
});

module.exports = {
  forbidden: [
    only('engine-stands-alone', '^lib/engine/', '^lib/engine/'),
    only('contracts-import-only-the-engine', '^lib/contracts/', '^lib/(contracts|engine)/'),
    only('server-imports-downwards', '^lib/server/', '^lib/(server|contracts|engine)/'),
    only('client-imports-downwards', '^lib/client/', '^lib/(client|contracts|engine)/'),
    only('components-never-reach-the-server', '^components/', '^(components|lib/(client|contracts|engine))/'),
    only('sdk-stands-alone', '^lib/sdk/', '^lib/sdk/'),
    only('app-only-routes', '^app/', '^(app/|components/|lib/(client|contracts)/|lib/server/shared-process)'),
    {
      name: 'engine-does-no-io',
      severity: 'error',
      from: { path: '^lib/engine/', pathNot: TESTS },
      to: { dependencyTypes: ['core'] },
    },
    {
      name: 'browser-code-uses-no-node-modules',
      severity: 'error',
      from: { path: '^(components|lib/(client|contracts))/', pathNot: TESTS },
      to: { dependencyTypes: ['core'] },
    },
    {
      name: 'only-the-server-knows-the-database',
      severity: 'error',
      from: { path: '^(app|components|lib)/', pathNot: ['^lib/server/', TESTS] },
      to: { path: 'node_modules/(pg|@prisma|@electric-sql)/|^lib/server/db/' },
    },
    {
      name: 'no-runtime-cycles',
      severity: 'error',
      from: {},
      to: { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } },
    },
    { name: 'every-import-resolves', severity: 'error', from: {}, to: { couldNotResolve: true } },
  ],
  options: {
    doNotFollow: { path: 'node_modules|^lib/server/db/generated/' },
    tsConfig: { fileName: 'tsconfig.json' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['import', 'require', 'node', 'default', 'types'],
    },
  },
};
