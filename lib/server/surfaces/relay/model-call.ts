import type { CallContext, Decision } from '@/lib/contracts/decisions';
import type { Agent } from '@/lib/server/decision/gateway/agent';
import { admitModelCall } from '@/lib/server/decision/gateway/model-calls';
import { reportResult } from '@/lib/server/decision/gateway/results';
import { type Spans, tracing } from '@/lib/server/platform/telemetry/spans';
import { describeForLog, toFailure } from './failures';
import { tokensIn } from './model-request';
import { type Failure, RelayError } from './protocols/failure';
import { NO_TOKENS, sizeOf, totalOf, type Usage } from './protocols/usage';
import type { ModelRoute } from './providers/routing';

interface Terms {
  route: ModelRoute;
  context: CallContext;
  scope: 'model:chat' | 'model:embeddings';
  /** Whether it is a turn of the agent's loop. */
  turn: boolean;
  estimate: Usage;
  retries?: number;
}

interface Ending {
  usage: Usage | undefined;
  /** Characters received, for when the provider reported no usage. */
  generated?: number;
  failure?: Failure;
}

/** Before its first word arrives a model may be reasoning, or writing a reply that is not streamed. */
const UNSEEN_TOKENS_PER_SECOND = 200;

/** One call to a model: judged and reserved for before it is sent, and settled when it ends, however it ends. */
export class ModelCall {
  private decisionId = '';
  private startedAt = 0;
  private endSpan?: ReturnType<Spans['modelCall']>;

  constructor(
    private readonly agent: Agent,
    private readonly terms: Terms,
  ) {}

  async admit(approval_id?: string): Promise<Decision> {
    const { route, context, scope, turn, estimate } = this.terms;
    const cost_usd = route.price?.covers(estimate) ? route.price.usd(estimate) : undefined;
    const decision = await admitModelCall(this.agent, {
      scope,
      ...context,
      model: route.model,
      turn,
      cost_usd,
      approval_id,
    });
    this.decisionId = decision.decision_id;
    this.startedAt = performance.now();
    if (decision.allowed)
      this.endSpan = tracing.spans?.modelCall({
        operation: scope === 'model:chat' ? 'chat' : 'embeddings',
        protocol: route.upstream.protocol,
        model: route.model,
        origin: route.upstream.origin,
        decisionId: decision.decision_id,
        conversationId: context.conversation_id,
      });
    return decision;
  }

  async settle(ending: Ending): Promise<void> {
    const { route, retries } = this.terms;
    const { failure } = ending;
    const usage = failure?.free ? { tokens: NO_TOKENS } : this.billed(ending);
    this.endSpan?.({
      usage: { input_tokens: totalOf(usage, 'input_tokens'), output_tokens: totalOf(usage, 'output_tokens') },
      errorType: failure && String(failure.status),
    });
    await reportResult(this.agent, {
      decision_id: this.decisionId,
      error: failure && describeForLog(failure),
      latency_ms: Math.round(performance.now() - this.startedAt),
      retries: retries || undefined,
      cost_usd: failure?.free ? 0 : route.price?.usd(usage),
      usage: {
        input_tokens: totalOf(usage, 'input_tokens'),
        output_tokens: totalOf(usage, 'output_tokens'),
        cache_read_tokens: totalOf(usage, 'cache_read_tokens') || undefined,
        cache_write_tokens: totalOf(usage, 'cache_write_tokens') || undefined,
        reasoning_tokens: totalOf(usage, 'reasoning_tokens') || undefined,
        estimated: usage.estimated || route.price?.covers(usage) === false || undefined,
      },
    });
  }

  /** Settles a call that failed, and gives the error to throw. */
  async fail(error: unknown, progress?: Omit<Ending, 'failure'>): Promise<RelayError> {
    const failure = toFailure(this.agent.runtime, error);
    await this.settle({ usage: progress?.usage, generated: progress?.generated, failure });
    return new RelayError(failure);
  }

  /** What the request asked for stands wherever the reply does not say. */
  private billed({ usage, generated = 0, failure }: Ending): Usage {
    const { estimate, turn } = this.terms;
    const known: Usage = Object.assign({}, usage, {
      tokens: usage?.tokens ?? NO_TOKENS,
      mode: usage?.mode ?? estimate.mode,
      regional: usage?.regional ?? estimate.regional,
      web_searches: usage?.web_searches ?? estimate.web_searches,
      calls: estimate.calls,
    });
    const isReported = sizeOf(known.tokens) > 0 || (known.steps !== undefined && !known.estimated);
    if (isReported && !failure) return known;
    if (!isReported && !turn) return { ...known, tokens: estimate.tokens, estimated: true };
    // A stream that was cut has reported nothing, or only its input, and the provider bills it all the same.
    const tokens = isReported ? known.tokens : { input_tokens: estimate.tokens.input_tokens, output_tokens: 0 };
    const seconds = failure && generated === 0 ? Math.floor((performance.now() - this.startedAt) / 1000) : 0;
    const unseen = Math.min(seconds * UNSEEN_TOKENS_PER_SECOND, estimate.tokens.output_tokens);
    const output_tokens = Math.max(tokens.output_tokens, tokensIn(generated), unseen);
    return { ...known, tokens: { ...tokens, output_tokens }, estimated: true };
  }
}
