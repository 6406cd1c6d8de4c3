import { writeJson } from '@/lib/server/platform/exact-json';
import { addCounts } from '../../add-counts';
import { applyOutcomes } from '../../calls';
import { objectOf, objectsOf, stringOf, type Json } from '../../json';
import type { ModelReply, Protocol } from '../../protocol';
import { typeOf } from '../../typed-answer';
import {
  hostedResult,
  isCall,
  newNoticeId,
  noticeItems,
  readCalls,
  stoppedEarly,
  historyOfItems,
  withArguments,
  withOutput,
} from './items';
import { filterOffers } from './offers';
import { chain, prepare, readHistory } from './request';
import { ResponseStream } from './stream';
import { entriesOfOutput, transcript } from './transcript';
import { extras, pricedTools, readUsage } from './usage';

function readReply(body: Json, request: Json = {}): ModelReply {
  const items = objectsOf(body.output);
  const noticeId = newNoticeId();
  const cutShort = stoppedEarly(body);
  const calls = readCalls(items, cutShort);
  return {
    id: stringOf(body.id),
    calls,
    results: items.flatMap(hostedResult),
    usage: readUsage(body, request, items),
    history: (outcomes) => historyOfItems([...items, ...noticeItems(noticeId, outcomes)]),
    reported: objectOf(body.usage),
    entries: (outcomes) => entriesOfOutput({ request, items, calls, cutShort }, outcomes),
    render: (outcomes, spent) =>
      writeJson(
        withOutput({ ...body, usage: addCounts(spent, body.usage) }, [
          ...applyOutcomes(items, outcomes, isCall, withArguments),
          ...noticeItems(noticeId, outcomes),
        ]),
      ),
  };
}

export const responses: Protocol = {
  outputLimit: (request) => ({ tokens: request.max_output_tokens }),
  extras,
  readHistory,
  chain,
  continuable: (request) => request.store !== false,
  filterOffers,
  prepare,
  transcript,
  settings: ({ tools, text, store }) => ({
    tools: tools ? pricedTools(tools) : undefined,
    text: { format: typeOf(objectOf(text).format) },
    store: store !== false,
  }),
  readReply,
  assemble: (request) => new ResponseStream(request),
};
