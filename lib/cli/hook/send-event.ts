import type { Agent } from 'node:http';
import type { Login } from '../saved-login';
import { traceHeader } from '../trace-header';

const CONNECT_MS = 5000;
// Longer than the server waits for an approver, and shorter than the timeout after which an agent would run the tool.
const ANSWER_MS = 570_000;
const MAX_ANSWER_BYTES = 64 * 1024 * 1024;

/** An answer is empty or has one of these. An agent would take any other object for consent. */
const ANSWER_FIELDS = [
  ...['hookSpecificOutput', 'decision', 'continue', 'arguments'],
  ...['permission', 'updated_input', 'permissionDecision', 'modifiedArgs'],
];

function isAnswer(text: string): boolean {
  try {
    const answer: unknown = JSON.parse(text);
    if (typeof answer !== 'object' || answer === null || Array.isArray(answer)) return false;
    return Object.keys(answer).length === 0 || ANSWER_FIELDS.some((field) => field in answer);
  } catch {
    return false;
  }
}

/** Not `fetch`, which takes longer to load than the whole of this takes to run. */
export function sendEvent({ url, key }: Login, agent: string, event: Buffer, proxy?: Agent): Promise<string> {
  const { request } = process.getBuiltinModule(url.startsWith('https:') ? 'node:https' : 'node:http');
  return new Promise((resolve, reject) => {
    const headers = {
      authorization: `Bearer ${key}`,
      'content-type': 'application/json',
      ...traceHeader(process.env.TRACEPARENT),
    };
    const sending = request(`${url}/api/v1/firewall/hooks/${agent}`, {
      method: 'POST',
      headers,
      agent: proxy ?? false,
    });
    const fail = ({ message, code }: NodeJS.ErrnoException): void =>
      reject(new Error(`Cannot reach ${url} (${message || code}).`));
    // A request that still waits for its tunnel has no socket to destroy, and reports nothing.
    const giveUpAfter = (ms: number): NodeJS.Timeout =>
      setTimeout(() => fail(new Error(`no answer in ${ms / 1000} seconds`)), ms).unref();
    const connecting = giveUpAfter(CONNECT_MS);
    giveUpAfter(ANSWER_MS);

    const connected = (): void => clearTimeout(connecting);
    sending
      .on('error', fail)
      .on('socket', (socket) => (socket.connecting ? socket.once('connect', connected) : connected()));
    sending.end(event).on('response', (response) => {
      const chunks: Buffer[] = [];
      let bytes = 0;
      response.on('error', fail).on('data', (chunk: Buffer) => {
        chunks.push(chunk);
        if ((bytes += chunk.length) > MAX_ANSWER_BYTES) sending.destroy(new Error('the answer is too long'));
      });
      response.on('end', () => {
        const text = Buffer.concat(chunks).toString();
        if (response.statusCode === 200 && isAnswer(text)) resolve(text);
        else reject(new Error(`${url} answered ${response.statusCode}, and not as Sluice's ${agent} hook does.`));
      });
    });
  });
}
