import type { JSONWebKeySet } from 'jose';
import { SluiceError } from './errors.js';
import { readOutput } from './output.js';
import { type ReceiptKeys, receiptKeys } from './receipts.js';
import { type Connection, send } from './transport.js';
import type { ApprovalStatus, Call, CallContext, Decision, Result } from './types.js';

export interface SluiceOptions {
  /** By default `SLUICE_URL`. */
  url?: string;
  /** An agent key; by default `SLUICE_API_KEY`. */
  apiKey?: string;
  context?: CallContext;
  /** `false` skips receipts; a key set is trusted in place of the one that the server publishes. */
  receipts?: boolean | JSONWebKeySet;
  requestTimeoutMs?: number;
  retries?: number;
  fetch?: typeof fetch;
}

/** Keeps a report within the API's 8 MiB whatever its characters are. */
const LONGEST_OUTPUT = 1_300_000;
const LONGEST_CUT_ERROR = 10_000;

function setting(given: string | undefined, option: string, variable: string): string {
  const value = (given ?? globalThis.process?.env[variable])?.trim();
  if (!value) throw new SluiceError('not_configured', `Set ${variable}, or pass the option "${option}".`);
  return value;
}

/** The agent API, on behalf of one key and, after `run`, of one run. */
export class Sluice {
  readonly context: CallContext;
  /** The approvals whose question the agent was given and has not answered. */
  readonly asked = new Set<string>();
  #keys: ReceiptKeys | undefined;
  readonly #options: SluiceOptions;
  readonly #connection: Connection;
  readonly #unreported = new Set<Result>();

  constructor(options: SluiceOptions = {}) {
    const { receipts = true, requestTimeoutMs = 10_000, retries = 3 } = options;
    const url = setting(options.url, 'url', 'SLUICE_URL').replace(/\/+$/, '');
    const apiKey = setting(options.apiKey, 'apiKey', 'SLUICE_API_KEY');
    const fetcher: typeof fetch = (input, init) => (options.fetch ?? fetch)(input, init);
    this.context = options.context ?? {};
    this.#options = options;
    this.#connection = { url, apiKey, fetch: fetcher, requestTimeoutMs, retries };
    this.#keys = receipts ? receiptKeys(receipts === true ? url : receipts, fetcher) : undefined;
  }

  /** Undefined when receipts are turned off. */
  get receiptKeys(): ReceiptKeys | undefined {
    return this.#keys;
  }

  /** A client for one task or conversation. Sequences, budgets and provenance follow its run id. */
  run(context: CallContext = {}): Sluice {
    const run = new Sluice({
      ...this.#options,
      context: { ...this.context, ...context, run_id: context.run_id ?? `run_${crypto.randomUUID()}` },
    });
    run.#keys = this.#keys;
    return run;
  }

  /** Asks for a verdict. Results that could not be reported go first, since the verdict may depend on them. */
  async evaluate(call: Call, signal?: AbortSignal): Promise<Decision> {
    await Promise.all([...this.#unreported].map((result) => this.#deliver(result, signal)));
    const body = { ...this.context, ...call, receipt: this.#keys !== undefined };
    return send(this.#connection, '/evaluate', { body, signal });
  }

  /** Gives the words that the run may trust. */
  async message(role: 'user' | 'system', content: string): Promise<void> {
    await send(this.#connection, '/messages', { body: { run_id: this.context.run_id, role, content } });
  }

  /** Reports what a call returned. If Sluice is away this throws, and the report is sent before the next verdict. */
  report(result: Result): Promise<void> {
    const [{ text: output, isWhole }, { error }] = [readOutput(result.output), result];
    const isCut = !isWhole || (output?.length ?? 0) + (error?.length ?? 0) > LONGEST_OUTPUT;
    if (!isCut) return this.#deliver({ ...result, output });
    const cut = { output: output?.slice(0, LONGEST_OUTPUT), error: error?.slice(0, LONGEST_CUT_ERROR) };
    return this.#deliver({ ...result, ...cut, truncated: true });
  }

  approval(id: string, waitSeconds = 0, signal?: AbortSignal): Promise<ApprovalStatus> {
    const path = `/approvals/${encodeURIComponent(id)}?wait=${waitSeconds}`;
    return send(this.#connection, path, { waitMs: waitSeconds * 1000, signal });
  }

  /** Answers an approver's question. */
  async reply(id: string, message: string): Promise<void> {
    await send(this.#connection, `/approvals/${encodeURIComponent(id)}/reply`, { body: { message } });
    this.asked.delete(id);
  }

  async #deliver(result: Result, signal?: AbortSignal): Promise<void> {
    try {
      await send(this.#connection, '/results', { body: result, signal });
      this.#unreported.delete(result);
    } catch (error) {
      if (error instanceof SluiceError && error.code !== 'unreachable') this.#unreported.delete(result);
      else this.#unreported.add(result);
      throw error;
    }
  }
}
