import { writeJson } from '@/lib/server/platform/exact-json';
import { type Json, objectOf, omit, stringOf } from '../json';
import type { Protocol } from '../protocol';
import { readHistory } from './history';
import { filterOffers } from './offers';
import { replyOf } from './reply';
import { respeltReply } from './spelling';
import { ContentStream } from './stream';
import { transcript } from './transcript';
import { extras } from './usage';

/** A call waits for its verdict in any case, so its arguments are asked for whole. */
function prepare(request: Json): Json {
  const toolConfig = objectOf(request.toolConfig);
  const config = objectOf(toolConfig.functionCallingConfig);
  if (!config.streamFunctionCallArguments) return request;
  return {
    ...request,
    toolConfig: { ...toolConfig, functionCallingConfig: omit(config, 'streamFunctionCallArguments') },
  };
}

export const generateContent: Protocol = {
  outputLimit({ generationConfig }) {
    const { maxOutputTokens, candidateCount } = objectOf(generationConfig);
    return { tokens: maxOutputTokens, replies: candidateCount };
  },
  extras,
  readHistory,
  filterOffers,
  prepare,
  transcript,
  settings: ({ tools, generationConfig }) => ({
    tools: Boolean(tools),
    generationConfig: { responseMimeType: stringOf(objectOf(generationConfig).responseMimeType) },
  }),
  readReply: (body) => replyOf([respeltReply(body)], 0, ([whole]) => writeJson(whole)),
  assemble: ({ tools, generationConfig }) =>
    new ContentStream(Boolean(tools) && objectOf(generationConfig).responseMimeType === 'application/json'),
};
