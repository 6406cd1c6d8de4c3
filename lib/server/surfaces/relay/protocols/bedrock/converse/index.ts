import { writeJson } from '@/lib/server/platform/exact-json';
import { addCounts } from '../../add-counts';
import { stopReason, withNotice } from '../../anthropic/messages/blocks';
import { applyOutcomes, endsCleanly } from '../../calls';
import { isObject, type Json, objectOf, objectsOf } from '../../json';
import type { ModelReply, Protocol } from '../../protocol';
import { brokenReply } from '../../read-stream';
import { isTyped, typeOf } from '../../typed-answer';
import { historyOfBlocks, hostedResult, isCall, noticeBlocks, readCall, withArguments } from './blocks';
import { readHistory } from './history';
import { filterOffers } from './offers';
import { ConverseStream } from './stream';
import { entriesOfMessage, transcript } from './transcript';
import { extras, readUsage } from './usage';

function readReply(body: Json): ModelReply {
  const { message } = objectOf(body.output);
  if (!isObject(message)) throw brokenReply("The provider's reply has no message. Check its base URL.");
  const sent = objectsOf(message.content);
  // When it stops early the provider closes a half-written input, which then looks whole.
  const cutShort = endsCleanly(body.stopReason) ? undefined : sent.at(-1);
  const blocks = sent.map((block) =>
    block === cutShort && isCall(block) ? { toolUse: { ...objectOf(block.toolUse), input: undefined } } : block,
  );
  return {
    calls: blocks.filter(isCall).map(readCall),
    results: blocks.flatMap(hostedResult),
    usage: readUsage(body),
    reported: objectOf(body.usage),
    history: (outcomes) => historyOfBlocks(blocks, outcomes),
    entries: (outcomes) => entriesOfMessage(blocks, body.stopReason, outcomes),
    render(outcomes, spent) {
      const content = withNotice(
        applyOutcomes(blocks, outcomes, isCall, withArguments),
        noticeBlocks(outcomes),
        isCall,
      );
      return writeJson({
        ...body,
        output: { message: { ...message, content } },
        stopReason: stopReason(body.stopReason, outcomes),
        usage: addCounts(spent, body.usage),
      });
    },
  };
}

export const converse: Protocol = {
  outputLimit: ({ inferenceConfig }) => ({ tokens: objectOf(inferenceConfig).maxTokens }),
  extras,
  readHistory,
  filterOffers,
  prepare: (request) => request,
  transcript,
  settings: ({ toolConfig, outputConfig }) => ({
    toolConfig: Boolean(toolConfig),
    outputConfig: { textFormat: typeOf(objectOf(outputConfig).textFormat) },
  }),
  readReply,
  assemble: ({ toolConfig, outputConfig }) =>
    new ConverseStream(isTyped(toolConfig, objectOf(outputConfig).textFormat)),
};
