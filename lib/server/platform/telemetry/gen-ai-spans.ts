import { SpanKind, type Tracer } from '@opentelemetry/api';
import { isAllowed } from '@/lib/engine/model/verdict';
import { current, currentContext, fail } from './current-span';
import { verdictAttributes } from './decision-attributes';
import type { Spans } from './spans';

/** The conventions' names, where they are not the protocol's own. */
const PROVIDER_NAMES: Record<string, string> = { gemini: 'gcp.gen_ai', bedrock: 'aws.bedrock' };

export function genAiSpans(tracer: Tracer): Pick<Spans, 'decided' | 'modelCall'> {
  return {
    decided(workspaceId, decisionId, entry, startTime): void {
      // A model call that goes ahead has a span of its own.
      if (entry.kind && isAllowed(entry.verdict)) return;
      const verdict = verdictAttributes(workspaceId, decisionId, entry);
      const { span: outer, isMcp } = current.getStore() ?? {};
      if (isMcp && outer?.isRecording()) return void outer.setAttributes(verdict).addEvent('sluice.decision', verdict);
      const subject = entry.kind
        ? { 'gen_ai.request.model': entry.model }
        : { 'gen_ai.operation.name': 'execute_tool', 'gen_ai.tool.name': entry.tool_name };
      const name = entry.kind ? 'sluice.decision' : `execute_tool ${entry.tool_name}`;
      const span = tracer.startSpan(name, { startTime, attributes: { ...subject, ...verdict } }, currentContext());
      if (entry.verdict === 'deny') fail(span, 'denied');
      span.end();
    },

    modelCall({ operation, protocol, model, origin, decisionId, conversationId }) {
      const url = new URL(origin);
      const name = protocol === 'gemini' && operation === 'chat' ? 'generate_content' : operation;
      const attributes = {
        'gen_ai.operation.name': name,
        'gen_ai.provider.name': PROVIDER_NAMES[protocol] ?? protocol,
        'gen_ai.request.model': model,
        'gen_ai.conversation.id': conversationId,
        'server.address': url.hostname,
        'server.port': Number(url.port || (url.protocol === 'https:' ? 443 : 80)),
        'sluice.decision_id': decisionId,
      };
      const span = tracer.startSpan(`${name} ${model}`, { kind: SpanKind.CLIENT, attributes }, currentContext());
      return ({ usage, errorType }) => {
        if (errorType) fail(span, errorType);
        const { input_tokens, output_tokens } = usage;
        span
          .setAttributes({ 'gen_ai.usage.input_tokens': input_tokens, 'gen_ai.usage.output_tokens': output_tokens })
          .end();
      };
    },
  };
}
