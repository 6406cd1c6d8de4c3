// Reading the body of each request, so that a large one can be read on another thread.
import { decisionEndpoints, type MessageRequest, type ResultRequest } from '@/lib/contracts/decisions';
import { hashJson } from '@/lib/server/decision/gateway/hash-json';
import { packCall, readCall, type ReadCall } from '@/lib/server/decision/gateway/read-call';
import type { Message } from '@/lib/server/decision/gateway/read-content';
import type { Work } from '@/lib/server/decision/work';
import { parseExactJson } from '@/lib/server/platform/exact-json';
import { checkBody } from '@/lib/server/platform/http/read-input';
import { parseJson } from '@/lib/server/platform/http/read-json';
import { LARGE, packIfLarge } from '@/lib/server/platform/threads/packed';
import { readBatch } from './read-batch';

interface Body {
  bytes: Uint8Array;
}

/** The hash is made only for a request with an idempotency key. */
type CallsWork<Read> = Work<Body & { wantsHash: boolean }, { read: Read; hash: string }>;

export const callBody: CallsWork<ReadCall> = {
  name: 'read the body of a call',
  run({ bytes, wantsHash }) {
    const body = parseJson(bytes, parseExactJson);
    const read = readCall(body);
    return { read: bytes.length < LARGE ? read : packCall(read), hash: wantsHash ? hashJson(body) : '' };
  },
};

export const batchBody: CallsWork<ReadCall[]> = {
  name: 'read the body of a batch',
  run({ bytes, wantsHash }) {
    const calls = readBatch(bytes);
    return { read: calls.map(packCall), hash: wantsHash ? hashJson(calls) : '' };
  },
};

export const resultBody: Work<Body, ResultRequest> = {
  name: 'read the body of a result',
  run({ bytes }) {
    const result = checkBody(decisionEndpoints.result, parseJson(bytes)) as ResultRequest;
    return { ...result, output: packIfLarge(result.output), error: packIfLarge(result.error) };
  },
};

export const messageBody: Work<Body, Message> = {
  name: 'read the body of a message',
  run({ bytes }) {
    const message = checkBody(decisionEndpoints.message, parseJson(bytes)) as MessageRequest;
    return { ...message, content: packIfLarge(message.content) };
  },
};

export const evaluateWorks = [callBody, batchBody, resultBody, messageBody];
