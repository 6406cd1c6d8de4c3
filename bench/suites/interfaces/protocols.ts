import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { litellmEndpoint } from '@/lib/contracts/litellm';
import { addProvider, newCoder, newSession, prepareTurns } from '../../coder';
import type { Session } from '../../inputs/coding-session';
import { type Protocol, PROTOCOLS } from '../../inputs/protocols';
import { startUpstream } from '../../peers/start-upstream';
import { type Address, jsonBytes, post } from '../../post';
import { type Bench, install } from '../../sluice';
import { compare, type Prepare, roundsFor } from './compare';

const RESULT_LENGTH = 1500;
const LONG_TURNS = 500;
const CHAT = PROTOCOLS['Chat Completions'];

/** Gives, for a session, the function that prepares its request after some steps. */
type Route = (session: Session) => (steps: number) => () => Promise<unknown>;

/** The second turn of a new conversation with four tools. */
function short(route: Route): Prepare {
  return async () => {
    const session = newSession(2, RESULT_LENGTH);
    const after = route({ ...session, system: 'You fix tests.', tools: session.tools.slice(0, 4) });
    await after(0)();
    return after(1);
  };
}

/** One more turn each time. The first, which brings the history, is a warm-up. */
function long(route: Route): Prepare {
  const { warmUps, rounds } = roundsFor(Infinity);
  const after = route(newSession(LONG_TURNS + warmUps + rounds, RESULT_LENGTH));
  let steps = LONG_TURNS;
  return () => after(steps++);
}

const CONVERSATIONS = [
  { kind: 'a short conversation', bytes: 10_000, turnsBy: short },
  { kind: `a ${LONG_TURNS}-turn conversation of 1 MB`, bytes: 1e6, turnsBy: long },
];

function speaking(to: Address, protocol: Protocol): Route {
  return (session) => {
    const send = prepareTurns(to, protocol, session);
    return (steps) => () => send(steps);
  };
}

/** LiteLLM asks its guardrail about the request, and then about the model's reply. */
function scans(coder: Bench, session: Session, steps: number): () => Promise<void> {
  const common = { litellm_call_id: randomUUID(), request_headers: { 'x-sluice-run-id': session.id } };
  const turns = session.steps.slice(0, steps + 1).map(CHAT.turn);
  const structured_messages = [...CHAT.opening(session), ...turns.slice(0, -1).flat()];
  const bodies = [
    jsonBytes({ ...common, input_type: 'request', model: CHAT.provider.model, structured_messages }),
    jsonBytes({ ...common, input_type: 'response', ...turns.at(-1)?.[0] }),
  ];
  return async () => {
    for (const body of bodies)
      assert.equal(await post(coder.target(litellmEndpoint.path, []), body), '{"action":"NONE"}');
  };
}

export async function protocols(): Promise<void> {
  const upstream = await startUpstream('provider');
  const coder = await newCoder(await (await install('postgres')).start());
  const providers = new Map(Object.values(PROTOCOLS).map((protocol) => [protocol.provider, protocol]));
  for (const protocol of providers.values()) await addProvider(coder, upstream, protocol);

  const relayed = (protocol: Protocol): Route => speaking(coder.target(protocol.path, []), protocol);
  const guardrail: Route = (session) => (steps) => scans(coder, session, steps);

  for (const { kind, bytes, turnsBy } of CONVERSATIONS) {
    for (const [name, protocol] of Object.entries(PROTOCOLS)) {
      const direct = speaking({ url: upstream + protocol.path }, protocol);
      await compare(`A turn of ${kind}: ${name}`, bytes, turnsBy(relayed(protocol)), 'direct', turnsBy(direct));
    }
    await compare(
      `A turn of ${kind}: LiteLLM's guardrail`,
      bytes,
      turnsBy(guardrail),
      'the relay',
      turnsBy(relayed(CHAT)),
    );
  }
}
