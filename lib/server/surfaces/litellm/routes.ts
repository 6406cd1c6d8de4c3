import { LIMITS } from '@/lib/contracts/limits';
import { litellmEndpoint } from '@/lib/contracts/litellm';
import { validate } from '@/lib/contracts/validate';
import { directRoute } from '@/lib/server/decision/gateway/agent-route';
import { jsonReply } from '@/lib/server/platform/http/message';
import { readJson } from '@/lib/server/platform/http/read-json';
import { Conversation } from './conversation';
import { judgeReply } from './judge-reply';
import { readRequest } from './read-request';
import { scanSchema } from './scan';

// LiteLLM sends each text twice: alone, and in its message.
const MAX_BODY_BYTES = 2 * LIMITS.relayRequestBytes;

export const litellmRoutes = [
  directRoute(litellmEndpoint, async (agent, request) => {
    const scan = validate(scanSchema, await readJson(request, MAX_BODY_BYTES));
    const conversation = new Conversation(agent, scan);
    const isRequest = scan.input_type === 'request';
    return jsonReply(await (isRequest ? readRequest(conversation, scan) : judgeReply(conversation, scan, request)));
  }),
];
