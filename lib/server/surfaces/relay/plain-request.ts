import { ApiError, invalidField } from '@/lib/contracts/errors';
import type { Agent } from '@/lib/server/decision/gateway/agent';
import { aside, type Work } from '@/lib/server/decision/work';
import { LARGE_REQUEST_BYTES, readWhole } from './body/whole';
import { DIALECTS, routeAt } from './dialects';
import { inputTokensOf, modelIn } from './model-request';
import type { PlainRoute } from './protocols/dialect';
import { asRefused, type Refusable, unlessRefused } from './protocols/failure';
import type { Json } from './protocols/json';
import type { Usage } from './protocols/usage';
import type { UpstreamRequest } from './provider-request';

interface Sending {
  bytes: Uint8Array;
  contentType: string;
  params: Record<string, string>;
  query: string;
}

type Content = Pick<UpstreamRequest, 'body' | 'contentType'>;

/** A request of a route whose replies hold no tool calls, as the provider is to get it. */
type PlainRequest = Content & { model: string; path: string; query: string; estimate: Usage };

interface Body {
  fields: Json;
  /** What is sent, given the fields as the route has left them. */
  content(fields: Json): Promise<Content>;
  inputTokens: number;
}

/** Compressed speech at 16 kB a second, and some 30 tokens a second. */
const AUDIO_BYTES_PER_TOKEN = 500;

async function readForm({ bytes, contentType }: Sending): Promise<Body> {
  const form = await new Response(bytes as BodyInit, { headers: { 'content-type': contentType } })
    .formData()
    .catch(() => {
      throw new ApiError('invalid_request', 'body: is not valid multipart/form-data.');
    });
  const [model, ...others] = form.getAll('model');
  if (others.length > 0) throw invalidField('model', 'must be given once');
  return {
    fields: { model },
    async content(fields) {
      if (fields.model === model) return { body: bytes, contentType };
      form.set('model', String(fields.model));
      const rebuilt = new Response(form);
      return { contentType: rebuilt.headers.get('content-type') ?? '', body: Buffer.from(await rebuilt.arrayBuffer()) };
    },
    inputTokens: Math.ceil(bytes.length / AUDIO_BYTES_PER_TOKEN),
  };
}

function readJson({ bytes }: Sending): Body {
  const { value, size, write } = readWhole(bytes);
  return {
    fields: value,
    // Written again, so that the provider cannot read another model from a repeated key.
    content: (fields) => Promise.resolve({ body: write(fields) }),
    inputTokens: inputTokensOf(size),
  };
}

async function read(plain: PlainRoute, sending: Sending): Promise<PlainRequest> {
  const isForm = sending.contentType.startsWith('multipart/');
  const { fields, inputTokens, content } = isForm ? await readForm(sending) : readJson(sending);
  const target = plain.target({ params: sending.params, query: new URLSearchParams(sending.query), body: fields });
  const { model = plain.defaultModel, path, query, body = fields } = target;
  const estimate = plain.estimate?.(fields, inputTokens) ?? { tokens: { input_tokens: inputTokens, output_tokens: 0 } };
  return { model: modelIn(model), path, query, estimate, ...(await content(body)) };
}

const ROUTES = Object.values(DIALECTS).flatMap(({ plainRoutes }) => plainRoutes);

export const readPlainRequest: Work<Sending & { path: string }, Promise<Refusable<PlainRequest>>> = {
  name: 'read a plain request to a model',
  run: (sending) => read(routeAt(ROUTES, sending.path), sending).then((value) => ({ value }), asRefused),
};

export async function readPlain(agent: Agent, plain: PlainRoute, sending: Sending): Promise<PlainRequest> {
  const { bytes } = sending;
  if (bytes.length < LARGE_REQUEST_BYTES) return read(plain, sending);
  const load = { size: bytes.length, moved: [bytes] };
  return unlessRefused(await aside(agent, readPlainRequest, { ...sending, path: plain.path }, load));
}
