import { LIMITS } from '@/lib/contracts/limits';
import { litellmEndpoint } from '@/lib/contracts/litellm';
import { directRoute } from '@/lib/server/decision/gateway/agent-route';
import { performOnBody } from '@/lib/server/decision/work';
import { jsonReply } from '@/lib/server/platform/http/message';
import { Conversation } from './conversation';
import { judgeReply } from './judge-reply';
import { readRequest } from './read-request';
import { readScan } from './works';

// LiteLLM sends each text twice: alone, and in its message.
const MAX_BODY_BYTES = 2 * LIMITS.relayRequestBytes;

export const litellmRoutes = [
  directRoute(litellmEndpoint, async (agent, request) => {
    const scan = await performOnBody(agent, readScan, { bytes: await request.bytes(MAX_BODY_BYTES) });
    const conversation = new Conversation(agent, scan);
    const { messages } = scan;
    return jsonReply(
      await (messages ? readRequest(conversation, scan, messages) : judgeReply(conversation, scan, request)),
    );
  }),
];
