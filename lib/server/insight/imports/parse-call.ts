import canonicalize from 'canonicalize';
import { z } from 'zod';
import { usd } from '@/lib/contracts/common';
import { carriedCallSchema } from '@/lib/contracts/decisions';
import { ApiError, invalidField } from '@/lib/contracts/errors';
import { assertSound, validate } from '@/lib/contracts/validate';
import { findEgress } from '@/lib/engine/egress/destinations';
import { isNamedHost, MAX_LOGGED_DESTINATIONS } from '@/lib/engine/egress/known-hosts';
import { HOUR_MS, toMicros } from '@/lib/engine/model/units';
import { personalDestinations } from '@/lib/engine/redaction/personal-destinations';
import { redactText } from '@/lib/engine/redaction/redact';
import { squashName } from '@/lib/engine/tools/registry';
import type { JsonObject } from '@/lib/engine/values/json-path';
import { hashOutput } from '@/lib/server/decision/gateway/hash-json';
import type { ImportedCall } from '@/lib/server/platform/db/generated/client';
import type { Keyring } from '@/lib/server/platform/secrets/keyring';
import { badLine, quoted } from './line-error';
import type { TimeReader } from './parse-time';
import type { FileRecord } from './streams';

export type PastCall = Omit<ImportedCall, 'workspace_id' | 'import_id'>;

const EARLIEST = Date.UTC(2002, 0);
const CLOCK_SKEW_MS = HOUR_MS;

/** 1,234.5 or 1.234,5: with both marks, the last is the decimal one. */
const GROUPED = /^\d{1,3}(?:(?:,\d{3}){1,3}\.|(?:\.\d{3}){1,3},)\d+$/;

const { shape } = carriedCallSchema;
const textOrNumber = z.union([z.string(), z.number()], {
  error: ({ input }) => (input == null ? 'is required' : 'must be text or a number'),
});
const recordSchema = z.object(
  {
    at: textOrNumber.nullish(),
    date: z.unknown().optional(),
    tool_name: shape.tool_name,
    key_name: shape.run_id,
    arguments: z.unknown().optional(),
    output: z.unknown().optional(),
    run_id: shape.run_id,
    conversation_id: shape.conversation_id,
    destination: shape.destination,
    cost_usd: textOrNumber.nullish(),
  },
  'must be a JSON object',
);

export function parseCall({ line, fields, zone }: FileRecord, times: TimeReader, keyring: Keyring): PastCall {
  try {
    const record = validate(recordSchema, fields);
    const {
      at,
      date,
      output,
      arguments: sent,
      cost_usd,
      destination,
      tool_name,
      key_name,
      run_id,
      conversation_id,
    } = record;
    assertLegible({ tool_name, key_name, run_id, conversation_id });
    const args = typeof sent === 'string' ? parseArguments(sent) : sent;
    assertSound(args, 'arguments', false);
    const { egress, destinations } = findEgress({ args } as JsonObject, destination);
    const personal = destination === undefined ? [] : personalDestinations(destination);
    return {
      line,
      at: assertPast(times.read(momentOf(date, at), zone)),
      tool_name,
      // Some logs put the key itself where its name belongs, and a pasted name may hold no-break spaces.
      key_name: redactText(key_name?.replace(/\s/g, ' ').trim() ?? '', ['secrets']),
      run_id: run_id ?? null,
      conversation_id: conversation_id ?? null,
      args_digest:
        args == null ? null : keyring.digest('imported-call', `${squashName(tool_name)} ${canonicalize(args)}`),
      output_digest: output == null ? null : keyring.digest('imported-output', hashOutput(output)),
      egress,
      destinations: destinations
        .filter((host) => isNamedHost(host) && !personal.includes(host))
        .slice(0, MAX_LOGGED_DESTINATIONS),
      cost_micros: toMicros(parseCost(cost_usd ?? 0)),
    };
  } catch (error) {
    throw error instanceof ApiError ? badLine(line, error.message.replace(/^body: /, '')) : error;
  }
}

/** A file may keep the day and the time of day apart. */
function momentOf(date: unknown, at: string | number | null | undefined): string | number {
  if (at != null)
    return typeof date === 'string' && /^\s*\d\d?:\d\d/.test(String(at)) ? `${date.trim()} ${String(at).trim()}` : at;
  return validate(textOrNumber, date, 'at');
}

function assertLegible(names: Record<string, string | undefined>): void {
  assertSound(names);
  for (const field in names) {
    if (names[field]?.includes('\uFFFD'))
      throw invalidField(field, 'has a character that is not UTF-8; save the file as UTF-8');
  }
}

function assertPast(at: number): number {
  if (at >= EARLIEST && at <= Date.now() + CLOCK_SKEW_MS) return at;
  const problem = at < EARLIEST ? 'is too long ago; check its year' : 'is in the future; check its time zone and year';
  throw invalidField('at', `${new Date(at).toISOString()} ${problem}`);
}

/** A model may have written arguments that are not JSON. That call was made too. */
function parseArguments(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return text === '' ? undefined : text;
  }
}

function parseCost(value: string | number): number {
  if (typeof value === 'number') return value === 0 ? 0 : validate(usd, value, 'cost_usd');
  const text = value.replace(/^(?:\$|USD)|(?:\$|USD)$|\s/g, '');
  if (/^[1-9]\d{0,2},\d{3}$/.test(text)) {
    throw invalidField(
      'cost_usd',
      `${quoted(value)} is ambiguous: its comma could mark thousands or decimals; write it as 1234.5`,
    );
  }
  const plain = (GROUPED.test(text) ? text.replace(/[.,](?=.*[.,])/g, '') : text).replace(',', '.');
  if (!/^(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$|^$/i.test(plain)) {
    throw invalidField('cost_usd', `${quoted(value)} is not an amount of dollars; write it as 1234.5`);
  }
  return validate(usd, Number(plain), 'cost_usd');
}
