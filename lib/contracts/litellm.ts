import { endpoint } from './endpoint';

/** LiteLLM adds the part from `/beta` to the `api_base` that it is given. */
export const litellmEndpoint = endpoint({
  method: 'POST',
  path: '/api/v1/firewall/litellm/beta/litellm_basic_guardrail_api',
  summary: "LiteLLM's generic guardrail API: takes in a request's conversation, and judges a reply's tool calls",
  access: 'agent',
  unchecked: 'request',
});
