import { type ApprovalOptions, authorize } from './authorize.js';
import { Sluice } from './client.js';
import { SluiceError } from './errors.js';
import type { Arguments, Call, CallContext, Decision, Result } from './types.js';

/** What a guarded function receives after its arguments. */
export interface Execution {
  /** Aborts at the tool's registered timeout, or with the caller's own signal. */
  signal: AbortSignal;
  decision: Decision;
  /** Set these to have them reported with the result. */
  report: Pick<Result, 'cost_usd' | 'rollback_ref'>;
}

export interface GuardOptions extends ApprovalOptions {
  /** By default, a client configured by `SLUICE_URL` and `SLUICE_API_KEY`. */
  sluice?: Sluice;
  /** The tool's id; by default, the function's name. */
  name?: string;
  context?: CallContext & Pick<Call, 'call_id' | 'parent_call_id' | 'destination' | 'cost_usd'>;
}

type Tool<Args, Output> = (args: Args, execution: Execution) => Output;

let defaultClient: Sluice | undefined;

export const clientOf = ({ sluice }: Pick<GuardOptions, 'sluice'>): Sluice =>
  sluice ?? (defaultClient ??= new Sluice());

async function underTimeout<Output>(
  name: string,
  ms: number | undefined,
  run: (signal: AbortSignal) => Output,
): Promise<Awaited<Output>> {
  const controller = new AbortController();
  let timer: ReturnType<typeof setTimeout> | undefined;
  const timeout = new Promise<never>((_, reject) => {
    if (ms === undefined) return;
    timer = setTimeout(() => {
      const error = new SluiceError(
        'tool_timeout',
        `${name} did not finish within ${ms} ms. It may still have had an effect.`,
      );
      reject(error);
      controller.abort(error);
    }, ms);
  });
  try {
    return await Promise.race([run(controller.signal), timeout]);
  } finally {
    clearTimeout(timer);
  }
}

/** Judges one call, waits for any approval, runs the approved arguments and reports the result. */
export async function runGuarded<Output>(
  tool: Tool<Arguments, Output>,
  args: unknown,
  options: GuardOptions & { name: string },
): Promise<Awaited<Output>> {
  const { name, context, signal } = options;
  const sluice = clientOf(options);
  // A copy, so that nothing can change between the verdict and the run.
  const sent = JSON.parse(JSON.stringify(args ?? {})) as Arguments;
  const { decision, approved } = await authorize(sluice, { ...context, tool_name: name, arguments: sent }, options);

  const startedAt = performance.now();
  const report: Execution['report'] = {};
  const finish = (outcome: Pick<Result, 'output' | 'error'>): Promise<void> =>
    sluice
      .report({
        decision_id: decision.decision_id,
        latency_ms: Math.round(performance.now() - startedAt),
        ...report,
        ...outcome,
      })
      // The tool has run, so its caller must hear how; the client sends the report before its next verdict.
      .catch(() => undefined);
  try {
    signal?.throwIfAborted();
    const output = await underTimeout(name, decision.timeout_ms, (timeout) =>
      tool(approved, { signal: signal ? AbortSignal.any([signal, timeout]) : timeout, decision, report }),
    );
    await finish({ output });
    return output;
  } catch (error) {
    await finish({ error: String(error) });
    throw error;
  }
}

/** Wraps a function whose parameters are positional; rules see them under the names given. */
export function guard<Values extends unknown[], Output>(
  tool: (...values: Values) => Output,
  options: GuardOptions & { parameters: string[] },
): (...values: Values) => Promise<Awaited<Output>>;
/** Wraps a function that takes one object of JSON values. Options given with a call override those given here. */
export function guard<Args extends object, Output>(
  tool: Tool<Args, Output>,
  options?: GuardOptions,
): (args: Args, options?: GuardOptions) => Promise<Awaited<Output>>;
export function guard(
  wrapped: (...values: never[]) => unknown,
  { parameters, name = wrapped.name, ...options }: GuardOptions & { parameters?: string[] } = {},
): (...values: unknown[]) => Promise<unknown> {
  const tool = wrapped as (...values: unknown[]) => unknown;
  if (!name) throw new TypeError('guard needs the option "name" for a function that has none.');
  return async (...values) => {
    if (parameters) {
      const named = Object.fromEntries(parameters.map((parameter, position) => [parameter, values[position]]));
      return runGuarded((args) => tool(...parameters.map((parameter) => args[parameter])), named, { ...options, name });
    }
    const [args = {}, own] = values as [unknown, GuardOptions | undefined];
    if (typeof args !== 'object' || Array.isArray(args)) {
      throw new TypeError(`${name} takes one object. For other parameters, name them in guard's option "parameters".`);
    }
    return runGuarded(tool, args, { ...options, ...own, name, context: { ...options.context, ...own?.context } });
  };
}
