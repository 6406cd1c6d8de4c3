import { type Dialect, segmentOf } from '../dialect';

const VERTEX_MODELS = '/publishers/google/models';
const PROJECT = '/projects/{project}/locations/{location}';

export const GEMINI_PREFIXES = ['/v1beta/models', '/v1/models'];
/** With a project, or in express mode without one. */
export const VERTEX_PREFIXES = ['/v1beta1', '/v1'].flatMap((version) => [
  version + PROJECT + VERTEX_MODELS,
  version + VERTEX_MODELS,
]);

export const fillPath = (path: string, params: Record<string, string>): string =>
  path.replace(/\{(\w+)\}/g, (_, name: string) => segmentOf(params[name]));

const VERSIONED = /\/v1(?:alpha|beta1?)?$/;
const IN_PROJECT = /^(.*?)(\/v1(?:beta1)?)?(\/projects\/[^/]+\/locations\/[^/]+)(?:\/publishers\/google)?$/;
const VERTEX_HOST = /aiplatform\.(?:\w+\.rep\.)?googleapis\.com$/;

/**
 * A client may speak Gemini's API or Vertex's to a provider of either. What the base URL says of the version, project
 * and location stands, and the client's path gives the rest.
 */
export const locate: NonNullable<Dialect['locate']> = ({ origin, basePath }, { path }) => {
  const model = path.replace(/^\/\w+(?:\/projects\/[^/]+\/locations\/[^/]+)?(?:\/publishers\/google)?\/models/, '');
  const [, root, version = '/v1beta1', project] = IN_PROJECT.exec(basePath) ?? [];
  // Vertex lists its models under no project.
  if (project) return { path: root + (model ? version + project : '/v1beta1') + VERTEX_MODELS + model };
  const asksVertex = path.includes(VERTEX_MODELS);
  const isVertex = VERTEX_HOST.test(origin) || (asksVertex && !origin.endsWith('//generativelanguage.googleapis.com'));
  const translated = (isVertex ? `/v1beta1${VERTEX_MODELS}` : '/v1beta/models') + model;
  const whole = isVertex === asksVertex ? path : translated;
  return { path: basePath + (VERSIONED.test(basePath) ? whole.replace(/^\/[^/]+/, '') : whole) };
};
