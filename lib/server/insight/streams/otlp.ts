import type { ISerializer, IExportLogsServiceResponse } from '@opentelemetry/otlp-transformer';
import type { StreamEncoding } from '@/lib/contracts/streams';
import { type Severity, severityOf } from './severity';
import type { Item, Wire } from './wire';

type Library = typeof import('@opentelemetry/otlp-transformer');
type LogRecords = Parameters<Library['JsonLogsSerializer']['serializeRequest']>[0];

const LEVELS: Record<Severity, [number: number, text: string]> = {
  informational: [9, 'INFO'],
  low: [10, 'INFO2'],
  medium: [13, 'WARN'],
  high: [17, 'ERROR'],
  critical: [18, 'ERROR2'],
};

const SCOPE = { name: 'sluice' };

const hrTimeOf = (ms: number): [number, number] => [Math.floor(ms / 1000), (ms % 1000) * 1e6];

/** The body is JSON text: as a map, agents' argument names would each become a field of the receiver's index. */
function toRecord({ event, json }: Item): Omit<LogRecords[number], 'resource'> {
  const [severityNumber, severityText] = LEVELS[severityOf(event)];
  const attributes = Object.entries({
    'log.record.uid': event.id,
    'user.id': event.person,
    'gen_ai.tool.name': event.tool_name,
    'gen_ai.agent.id': event.agent_id,
    'gen_ai.conversation.id': event.conversation_id,
    'sluice.workspace_id': event.workspace_id,
    'sluice.seq': event.seq,
    'sluice.run_id': event.run_id,
    'sluice.key_name': event.key_name,
    'sluice.verdict': event.verdict,
  });
  return {
    hrTime: hrTimeOf(Date.parse(event.at)),
    hrTimeObserved: hrTimeOf(Date.now()),
    severityNumber,
    severityText,
    eventName: `sluice.${event.type}`,
    body: json,
    attributes: Object.fromEntries(attributes.filter(([, value]) => value !== undefined)),
    droppedAttributesCount: 0,
    instrumentationScope: SCOPE,
  };
}

/** The libraries are loaded only where there is such a stream. */
export async function toOtlp(items: Item[], encoding: StreamEncoding): Promise<Wire> {
  const { JsonLogsSerializer, ProtobufLogsSerializer } = await import('@opentelemetry/otlp-transformer');
  const { resourceFromAttributes } = await import('@opentelemetry/resources');
  const isBinary = encoding === 'protobuf';
  const serializer: ISerializer<LogRecords, IExportLogsServiceResponse> = isBinary
    ? ProtobufLogsSerializer
    : JsonLogsSerializer;
  const resource = resourceFromAttributes({ 'service.name': 'sluice' });
  return {
    contentType: isBinary ? 'application/x-protobuf' : 'application/json',
    body: serializer.serializeRequest(items.map((item) => ({ ...toRecord(item), resource }))) ?? '',
    rejectedIn: (answer) => Number(serializer.deserializeResponse(answer).partialSuccess?.rejectedLogRecords ?? 0),
  };
}
