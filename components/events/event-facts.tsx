import Link from 'next/link';
import type { ReactNode } from 'react';
import type { Detail } from '@/components/shared/detail-list';
import { RiskTierBadge } from '@/components/shared/risk-tier-badge';
import { Time } from '@/components/shared/time';
import { formatCount, formatUsd, humanize } from '@/lib/client/format';
import { formatDuration, formatFullTime } from '@/lib/client/format-time';
import { links } from '@/lib/client/links';
import type { LogEvent } from '@/lib/contracts/event';
import type { EventFilterName } from './event-filters';
import { eventAside, surfaceLabels } from './event-looks';

type Facts = Record<string, ReactNode>;

function mono(text: string | undefined): ReactNode {
  return text && <span className="font-mono text-xs">{text}</span>;
}

function linked(href: string, content: ReactNode): ReactNode {
  return (
    <Link key={href} href={href} prefetch={false} className="link mr-2">
      {content}
    </Link>
  );
}

/** Opens the log, filtered to that value. */
function filterBy(name: EventFilterName, value: string | undefined, label?: string): ReactNode {
  return value && linked(links.events({ [name]: value }), label ?? mono(value));
}

function resultFacts(event: LogEvent): Facts {
  const { result, cost_usd } = event;
  const usage = result?.usage;
  return {
    Outcome: result && (result.outcome === 'ok' ? 'Succeeded' : <span className="text-danger">Failed</span>),
    Error: mono(result?.error),
    Latency: result?.latency_ms !== undefined && formatDuration(result.latency_ms),
    Retries: result?.retries,
    Usage: usage && `${eventAside(event)}${usage.estimated ? ' (estimated)' : ''}`,
    Cost: cost_usd !== undefined && formatUsd(cost_usd),
    'Rollback reference': mono(result?.rollback_ref),
  };
}

function approvalFacts({ approval }: LogEvent): Facts {
  if (!approval) return {};
  return {
    State: linked(links.approval(approval.id), humanize(approval.state)),
    By: approval.by && `${approval.by}${approval.by_requester ? ' (the requester)' : ''}`,
    At: approval.at && <Time value={approval.at} format="datetime" />,
    Arguments: approval.edited && 'Edited by the approver',
    Comment: approval.comment,
  };
}

function callFacts(event: LogEvent): Facts {
  const { tool_name, unknown_tool, anomaly, type } = event;
  return {
    Time: formatFullTime(event.at),
    Finding: anomaly && linked(links.anomaly(anomaly.id), `${humanize(anomaly.kind)}, ${anomaly.severity}`),
    Tool: tool_name && type !== 'model_call' && (
      <>
        {filterBy('tool_name', tool_name)}
        {linked(links.tool(tool_name), unknown_tool ? 'Register' : 'Registry')}
      </>
    ),
    'Sent as': mono(event.wire_name),
    'Risk tier': type === 'decision' && !unknown_tool && <RiskTierBadge tier={event.risk_tier} />,
    'Data class': event.data_classification,
    'What it does': event.would?.map((effect, index) => (
      <span key={index} className="block first-letter:uppercase">
        {effect}
      </span>
    )),
    Destinations: event.destinations?.map((host) => (host === '?' ? 'Unknown ' : filterBy('destination', host))),
    Surface: event.surface && surfaceLabels[event.surface],
    Server: mono(event.server_url),
    'Runs as': event.execution_type,
    'First seen as': event.twin_of && linked(links.events({ event: event.twin_of }), mono(event.twin_of)),
    Decision:
      type === 'result' &&
      event.decision_id &&
      linked(links.events({ event: event.decision_id }), mono(event.decision_id)),
  };
}

function callerFacts(event: LogEvent): Facts {
  return {
    By: event.actor,
    Key: filterBy('key_id', event.key_id, event.key_name),
    Run: event.run_id && linked(links.run(event.run_id, event.id), mono(event.run_id)),
    Conversation: filterBy('conversation_id', event.conversation_id),
    Agent: filterBy('agent_id', event.agent_id),
    'Agent version': mono(event.agent_version),
    'Prompt version': mono(event.prompt_version),
    Model: mono(event.model),
    User: event.user_id && linked(links.person(event.user_id), mono(event.user_id)),
    Tenant: filterBy('tenant_id', event.tenant_id),
    Team: event.team,
    'Service account': event.service_account,
  };
}

function recordFacts(event: LogEvent): Facts {
  return {
    Id: mono(event.id),
    'Log position': formatCount(event.seq),
    'Call id': mono(event.call_id),
    'Parent call': mono(event.parent_call_id),
    'Registry version': event.registry_version,
    'Schema hash': mono(event.schema_hash),
    'Arguments digest': mono(event.args_digest),
  };
}

const sections = {
  Approval: approvalFacts,
  Result: resultFacts,
  Details: callFacts,
  Caller: callerFacts,
  Record: recordFacts,
};

export function factsOf(event: LogEvent): { title: string; details: Detail[] }[] {
  return Object.entries(sections)
    .map(([title, facts]) => ({
      title,
      details: Object.entries(facts(event)).map(([label, value]) => ({ label, value })),
    }))
    .filter(({ details }) => details.some(({ value }) => value));
}
