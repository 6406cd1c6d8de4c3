import { writeJson } from '@/lib/server/platform/exact-json';
import { addCounts } from '../../add-counts';
import { applyOutcomes, endsCleanly } from '../../calls';
import { objectOf, objectsOf, stringOf, type Json } from '../../json';
import type { ModelReply, Protocol } from '../../protocol';
import { isTyped, typeOf } from '../../typed-answer';
import {
  hostedResult,
  isCall,
  noticeBlocks,
  readCall,
  stopReason,
  historyOfBlocks,
  withArguments,
  withNotice,
} from './blocks';
import { filterOffers } from './offers';
import { chain, prepare, readHistory } from './request';
import { MessageStream } from './stream';
import { entriesOfMessage, transcript } from './transcript';
import { extras, readUsage } from './usage';

function readReply(body: Json): ModelReply {
  const blocks = objectsOf(body.content);
  // When it stops early the provider closes a half-written input, which then looks whole, unless it sets that block apart.
  const cutShort =
    endsCleanly(body.stop_reason) || objectsOf(body.incomplete_content).length > 0 ? undefined : blocks.at(-1);
  const calls = blocks
    .filter(isCall)
    .map((block) => readCall(block === cutShort ? { ...block, input: undefined } : block));
  return {
    id: stringOf(body.id),
    calls,
    results: blocks.flatMap(hostedResult),
    usage: readUsage(body.usage),
    history: (outcomes) => historyOfBlocks(blocks, outcomes),
    reported: objectOf(body.usage),
    entries: (outcomes) => entriesOfMessage({ blocks, calls, stopReason: body.stop_reason }, outcomes),
    render: (outcomes, spent) =>
      writeJson({
        ...body,
        content: withNotice(applyOutcomes(blocks, outcomes, isCall, withArguments), noticeBlocks(outcomes), isCall),
        stop_reason: stopReason(body.stop_reason, outcomes),
        usage: addCounts(spent, body.usage),
      }),
  };
}

export const messages: Protocol = {
  outputLimit: (request) => ({ tokens: request.max_tokens }),
  extras,
  readHistory,
  chain,
  continuable: (request) => Boolean(request.thread),
  filterOffers,
  prepare,
  transcript,
  settings: ({ tools, output_config, output_format }) => ({
    tools: Boolean(tools),
    output_format: typeOf(objectOf(output_config).format ?? output_format),
  }),
  readReply,
  assemble: ({ tools, output_config, output_format }) =>
    new MessageStream(isTyped(tools, objectOf(output_config).format ?? output_format)),
};
