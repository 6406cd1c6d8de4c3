import { EventSourceParserStream } from 'eventsource-parser/stream';
import { useCallback, useEffect, useRef, useState } from 'react';
import { sendApi } from '@/lib/client/api';
import {
  backtestEndpoints,
  type BacktestEvent,
  type BacktestInput,
  type BacktestProgress,
  type BacktestReport,
} from '@/lib/contracts/backtest';

type BacktestState =
  | { phase: 'idle' }
  | { phase: 'running'; progress?: BacktestProgress }
  | { phase: 'failed'; message: string }
  /** `request` is what was tested, as JSON, so that a later edit shows the report to be stale. */
  | { phase: 'done'; report: BacktestReport; request: string };

async function stream(
  body: BacktestInput,
  signal: AbortSignal,
  onProgress: (progress: BacktestProgress) => void,
): Promise<BacktestReport> {
  const response = await sendApi(backtestEndpoints.stream, { body }, { signal });
  const events = response.body
    ?.pipeThrough(new TextDecoderStream())
    .pipeThrough(new EventSourceParserStream())
    .getReader();
  for (let next = await events?.read(); next?.value; next = await events?.read()) {
    const event = JSON.parse(next.value.data) as BacktestEvent;
    if ('report' in event) return event.report;
    if ('error' in event) throw new Error(event.error.message);
    onProgress(event.progress);
  }
  throw new Error('The connection closed before the backtest ended. Run it again.');
}

export function useBacktest(): { state: BacktestState; run: (request: string) => void; cancel: () => void } {
  const [state, setState] = useState<BacktestState>({ phase: 'idle' });
  const running = useRef<AbortController>(undefined);
  useEffect(() => () => running.current?.abort(), []);

  const run = useCallback((request: string) => {
    running.current?.abort();
    const { signal } = (running.current = new AbortController());
    const show = (next: BacktestState): void => {
      if (!signal.aborted) setState(next);
    };
    show({ phase: 'running' });
    stream(JSON.parse(request) as BacktestInput, signal, (progress) => show({ phase: 'running', progress })).then(
      (report) => show({ phase: 'done', report, request }),
      (error: Error) => show({ phase: 'failed', message: error.message }),
    );
  }, []);

  const cancel = (): void => {
    running.current?.abort();
    setState({ phase: 'idle' });
  };
  return { state, run, cancel };
}
