import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import protobuf from 'protobufjs';
import { onTestFinished } from 'vitest';

/** The part of OTLP's trace messages that tests read. */
const Request = protobuf
  .parse(
    `syntax = "proto3";
    message Request { repeated Resource resources = 1; }
    message Resource { repeated Scope scopes = 2; }
    message Scope { repeated Span spans = 2; }
    message Span { bytes trace = 1; bytes id = 2; bytes parent = 4; string name = 5; int32 kind = 6;
      repeated Pair pairs = 9; repeated Link links = 13; }
    message Link { bytes trace = 1; }
    message Pair { string key = 1; Value value = 2; }
    message Value { oneof kind { string text = 1; int32 whole = 3; } }`,
  )
  .root.lookupType('Request');

const KINDS = [undefined, 'internal', 'server', 'client'];
const hex = (bytes: Uint8Array) => Buffer.from(bytes).toString('hex');

/** An OTLP collector on a loopback port. */
export async function startCollector() {
  const exported: Buffer[] = [];
  const server = createServer(async (request, response) => {
    if (request.url === '/v1/traces') exported.push(await buffer(request));
    response.end();
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    text: () => Buffer.concat(exported).toString(),
    spans: () =>
      exported
        .flatMap((bytes) => Reflect.get(Request.decode(bytes), 'resources'))
        .flatMap(({ scopes }) => scopes)
        .flatMap(({ spans }) => spans)
        .map(({ trace, id, parent, name, kind, pairs, links }) => ({
          ...{ trace: hex(trace), id: hex(id), parent: hex(parent), name, kind: KINDS[kind] },
          links: links.map((link) => hex(link.trace)),
          attributes: Object.fromEntries(pairs.map(({ key, value }) => [key, value[value.kind]])),
        })),
  };
}
