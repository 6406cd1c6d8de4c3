import { type Address, type Dialect, type PlainRoute, segmentOf, type Site, targetInBody } from '../dialect';

const AZURE_HOST = /\.(?:(?:openai|cognitiveservices|services\.ai)\.azure\.(?:com|us|cn)|azure-api\.net)$/;
/** In Azure's dated API, these are under a deployment. The others name it in the body. */
const DEPLOYED = /^\/(?:chat|embeddings|audio|images)\b/;
const VERSION = 'api-version';

const versionIn = (query: string): string | null =>
  query.includes(VERSION) ? new URLSearchParams(query).get(VERSION) : null;

function withoutVersion(query: string): string {
  const rest = new URLSearchParams(query);
  rest.delete(VERSION);
  return rest.toString();
}

/** The paths at which Azure's clients ask for what OpenAI has at `path`. */
export function azureRoutes(path: string, summary: string): PlainRoute[] {
  const inBody = { summary: `Azure OpenAI ${summary}`, target: targetInBody(path) };
  const deployed: PlainRoute = {
    ...inBody,
    path: `/openai/deployments/{model}${path}`,
    target(asked) {
      // Azure ignores the body's model, and another provider must not run one that was never judged.
      const body = { ...asked.body, model: asked.params.model };
      return { ...inBody.target({ ...asked, body }), body };
    },
  };
  return [
    { ...inBody, path: `/openai/v1${path}` },
    DEPLOYED.test(path) ? deployed : { ...inBody, path: `/openai${path}` },
  ];
}

/** Whether the base URL names a whole Azure resource, as its SDK's `endpoint` or `baseURL` does. */
function isResource({ origin, basePath, query }: Site, askedVersion: string | null): boolean {
  if (basePath.endsWith('/openai') && versionIn(query)) return true;
  return (basePath === '' || basePath === '/openai') && (askedVersion !== null || AZURE_HOST.test(origin));
}

export const locate: NonNullable<Dialect['locate']> = (site, { path, query, model }) => {
  const asked = versionIn(query);
  const version = versionIn(site.query) ?? asked;
  const isDated = /^\d{4}-/.test(version ?? '');
  const address: Partial<Address> = {};
  // The base URL's own version stands, and `/v1` takes no dated one.
  if (asked && (versionIn(site.query) || (isDated && site.basePath.endsWith('/v1'))))
    address.query = [site.query, withoutVersion(query)].filter(Boolean).join('&');
  if (isResource(site, asked)) {
    const within = !isDated ? '/v1' : model && DEPLOYED.test(path) ? `/deployments/${segmentOf(model)}` : '';
    address.path = (site.basePath || '/openai') + within + path;
  }
  return address;
};

/** Azure reads a resource's key from a header of its own, and a token of Entra ID from the usual one. */
export function azureKey(apiKey: string, { origin, path, query }: Address): Record<string, string> {
  const isAzure = AZURE_HOST.test(origin) || path.startsWith('/openai/') || versionIn(query) !== null;
  return isAzure && !apiKey.startsWith('eyJ') ? { 'api-key': apiKey } : {};
}
