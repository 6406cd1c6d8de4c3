import { once } from 'node:events';
import { Agent, type IncomingMessage, request } from 'node:http';
import { text } from 'node:stream/consumers';

export interface Address {
  url: string;
  headers?: Record<string, string>;
}

/** The timeout lets a server's own, shorter one retire an idle connection before the server closes it. */
const agent = new Agent({ keepAlive: true, timeout: 600_000 });

export const jsonBytes = (value: unknown): Buffer[] => [Buffer.from(JSON.stringify(value))];

/** Sends JSON that is already bytes, at less cost to the sender than `fetch`. Throws unless the answer is a success. */
export async function post({ url, headers }: Address, body: Buffer[]): Promise<string> {
  const length = body.reduce((sum, piece) => sum + piece.length, 0);
  const sent = request(url, {
    method: 'POST',
    agent,
    headers: { 'content-type': 'application/json', 'content-length': length, ...headers },
  });
  for (const piece of body) sent.write(piece);
  const [response] = (await once(sent.end(), 'response')) as [IncomingMessage];
  const answer = await text(response);
  if ((response.statusCode ?? 0) >= 300) throw new Error(`${url}: ${response.statusCode} ${answer.slice(0, 500)}`);
  return answer;
}
