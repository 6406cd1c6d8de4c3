/** Source under `from` may import, of the project's own code, only what lies under `allowed`. */
const only = (name, from, allowed) => ({
  name,
  severity: 'error',
  from: { path: from },
  to: { path: '^(app|components|lib|scripts|bench|test|e2e)/', pathNot: allowed },
});

/** From the top. A layer imports only itself and those after it. */
const SERVER_LAYERS = ['main', 'surfaces', 'insight', 'policy', 'identity', 'decision', 'platform'];

const layerRules = SERVER_LAYERS.map((layer, place) =>
  only(
    `${layer}-imports-downwards`,
    `^lib/server/${layer}/`,
    `^lib/(server/(${SERVER_LAYERS.slice(place).join('|')})|contracts|engine)/`,
  ),
);

module.exports = {
  forbidden: [
    only('engine-stands-alone', '^lib/engine/', '^lib/engine/'),
    only('contracts-import-only-the-engine', '^lib/contracts/', '^lib/(contracts|engine)/'),
    ...layerRules,
    {
      name: 'surfaces-stand-apart',
      severity: 'error',
      from: { path: '^lib/server/surfaces/([^/]+)/' },
      to: { path: '^lib/server/surfaces/', pathNot: '^lib/server/surfaces/$1/' },
    },
    {
      name: 'main-only-mounts-surfaces',
      severity: 'error',
      from: { path: '^lib/server/main/' },
      to: { path: '^lib/server/surfaces/', pathNot: '^lib/server/surfaces/[^/]+/(routes|jobs|works|ask)\\.ts$' },
    },
    only('server-code-lies-in-a-layer', `^lib/server/(?!(${SERVER_LAYERS.join('|')})/)`, '^$'),
    {
      name: 'no-folders-import-each-other',
      severity: 'error',
      scope: 'folder',
      from: { path: '^lib/(server|engine)/' },
      to: { circular: true },
    },
    only('client-imports-downwards', '^lib/client/', '^lib/(client|contracts|engine)/'),
    only('components-never-reach-the-server', '^components/', '^(components|lib/(client|contracts|engine))/'),
    only('sdk-stands-alone', '^lib/sdk/', '^lib/sdk/'),
    only('app-only-routes', '^app/', '^(app/|components/|lib/(client|contracts)/|lib/server/main/shared-process)'),
    {
      name: 'engine-does-no-io',
      severity: 'error',
      from: { path: '^lib/engine/' },
      to: { dependencyTypes: ['core'] },
    },
    {
      name: 'browser-code-uses-no-node-modules',
      severity: 'error',
      from: { path: '^(components|lib/(client|contracts))/' },
      to: { dependencyTypes: ['core'] },
    },
    {
      name: 'only-the-server-knows-the-database',
      severity: 'error',
      from: { path: '^(app|components|lib)/', pathNot: '^lib/server/' },
      to: { path: 'node_modules/(pg|@prisma|@electric-sql)/|^lib/server/platform/db/' },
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
    // Tests may reach anywhere, and would count towards their folder's imports.
    exclude: { path: '\\.test\\.tsx?$' },
    doNotFollow: { path: 'node_modules|^lib/server/platform/db/generated/' },
    tsConfig: { fileName: 'tsconfig.json' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['import', 'require', 'node', 'default', 'types'],
    },
  },
};
