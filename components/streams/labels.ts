import type { StreamEncoding, StreamType, StreamView } from '@/lib/contracts/streams';

export const TYPES: Record<StreamType, { label: string; example: string; urlHint: string; tokenHint: string }> = {
  splunk_hec: {
    label: 'Splunk HEC',
    example: 'https://splunk.example.com:8088',
    urlHint: 'With no path, Sluice adds /services/collector/event.',
    tokenHint: "The HTTP Event Collector's token.",
  },
  http: {
    label: 'HTTP',
    example: 'https://logs.example.com/intake',
    urlHint: 'Receives batches of events in POST requests.',
    tokenHint: 'Sent as a bearer token.',
  },
  otlp: {
    label: 'OTLP logs',
    example: 'https://collector.example.com:4318',
    urlHint: 'OTLP over HTTP. With no path, Sluice adds /v1/logs.',
    tokenHint: 'Sent as a bearer token.',
  },
};

export const EVENTS: Record<StreamView['events'], string> = {
  all: 'Every entry',
  denials_and_holds: 'Denials and holds',
};

export const FORMATS: Record<StreamView['format'], string> = { sluice: 'Sluice JSON', ocsf: 'OCSF' };

export const ENCODINGS: Record<StreamEncoding, string> = { json: 'JSON', ndjson: 'JSON Lines', protobuf: 'Protobuf' };

export function optionsOf<Value extends string>(
  labels: Record<Value, string>,
  values = Object.keys(labels) as Value[],
): { value: Value; label: string }[] {
  return values.map((value) => ({ value, label: labels[value] }));
}
