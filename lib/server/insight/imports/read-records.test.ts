import { readFileSync } from 'node:fs';
import { Readable } from 'node:stream';
import { describe, expect, it } from 'vitest';
import { WallClock } from '@/lib/engine/anomalies/wall-clock';
import { createKeyring } from '@/lib/server/platform/secrets/keyring';
import { Columns } from './columns';
import { parseCall } from './parse-call';
import { TimeReader } from './parse-time';
import { readRecords } from './read-records';

const keyring = createKeyring({ encryption: Buffer.alloc(32), derivation: Buffer.alloc(32) });

async function read(file: string | Buffer, { zone = 'UTC', options = {}, columns = new Columns(options) } = {}) {
  const bytes = Buffer.from(file);
  const size = bytes.length > 10_000 ? 65_536 : 7;
  const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) =>
    bytes.subarray(at * size, at * size + size),
  );
  const times = new TimeReader(new WallClock(zone), options);
  const calls = [];
  for await (const record of readRecords(Readable.from(chunks), columns)) {
    const { line: _line, ...call } = parseCall(record, times, keyring);
    calls.push(call);
  }
  return calls;
}

const AT = Date.UTC(2025, 2, 25, 14, 5, 9);
const CLEAN = 'at,tool_name,key_name,arguments,cost_usd\n2025-03-25T14:05:09Z,db.query,Zoë,"{""a"":1,""b"":2}",0.25\n';
const LINE = JSON.stringify({
  at: AT,
  tool_name: 'db.query',
  key_name: 'Zoë',
  arguments: { b: 2, a: 1 },
  cost_usd: 0.25,
});

describe('files as people save them', () => {
  it('reads a clean file', async () => {
    expect(await read(CLEAN)).toMatchObject([{ at: AT, tool_name: 'db.query', key_name: 'Zoë', cost_micros: 250_000 }]);
  });

  it.each<[string, string | Buffer]>([
    ['a BOM and CRLF', `\uFEFF${CLEAN.replaceAll('\n', '\r\n')}`],
    ['UTF-16', Buffer.from(`\uFEFF${CLEAN}`, 'utf16le')],
    ['a title and blank rows', `Agent calls, "March"\n\n${CLEAN.replace('\n', '\n,,,,\n\n')}\n`],
    [
      'semicolons and a decimal comma',
      'sep=;\nAt;Tool Name;KEY_NAME;Arguments;Cost (USD);\n25.03.2025 14:05:09; db.query ;Zoë;{"a":1,"b":2};0,25;\n',
    ],
    [
      'tabs and other columns',
      'note\ttimestamp\ttool\tkeyName\targs\tcost\nx\t1742911509\tdb.query\tZoë\t{"a":1,"b":2}\t$0.25',
    ],
    [
      'a date and a time apart',
      'Date,Time,Tool,Key,Args,Cost\n25/03/2025,14:05:09,db.query,Zoë,"{""a"":1,""b"":2}",0.25',
    ],
    ['a note of several lines', `note,${CLEAN.replace('\n', '\n"at 10:30, it\nfailed, twice",')}`],
    [
      "a tracing tool's names",
      JSON.stringify({
        startTime: AT,
        endTime: 0,
        name: 'db.query',
        key: 'Zoë',
        input: { a: 1, b: 2 },
        totalCost: 0.25,
      }),
    ],
    ['omitted trailing cells', CLEAN.replace('cost_usd', 'cost_usd,run_id,destination')],
    ['arguments first', `Arguments;Timestamp;Tool;Key;Cost\n{"a":1,"b":2};${AT};db.query;Zoë;0.25`],
    ['JSON Lines', LINE],
    ['JSON Lines under a title', `Agent calls, March\n\n${LINE}`],
    [
      'JSON Lines with other names',
      JSON.stringify({ At: AT, Tool_Name: 'db.query', key: 'Zoë', args: { a: 1, b: 2 }, cost: 0.25 }),
    ],
    ['JSON Lines with a BOM, CRLF and blank lines', `\uFEFF\r\n${LINE}\r\n\r\n`],
  ])('gives the same call from %s', async (_, file) => {
    expect(await read(file)).toEqual(await read(CLEAN));
  });

  it.each([
    '1742911509000',
    '1742911509.000',
    '1742911509000000000',
    '2025-03-25 14:05:09',
    '2025-03-25T16:05:09.000000+02:00',
    '2025-03-25 09:05:09-05',
    '2025/03/25 14:05:09 UTC',
    '25/03/2025 14:05:09',
    '3/25/25 2:05:09 PM',
    '25.03.25 14:05:09',
    'Tue, 25 Mar 2025 14:05:09 GMT',
    'March 25, 2025, 2:05:09 pm',
  ])('reads the time %s', async (time) => {
    expect((await read(`at,tool_name\n"${time}",t`))[0]?.at).toBe(AT);
  });

  it.each([
    `Time,Timestamp,Tool,Run,Region\n14:05,${AT},t,r,eu`,
    JSON.stringify({ Time: '14:05', Timestamp: AT, Tool: 't', Run: 'r', Region: 'eu' }),
  ])('names the columns that it ignores in %j', async (file) => {
    const columns = new Columns();
    expect(await read(file, { columns })).toMatchObject([{ at: AT, tool_name: 't', run_id: 'r' }]);
    expect([...columns.ignored]).toEqual(['Time', 'Region']);
  });

  it('takes two spellings of a tool for the same call', async () => {
    const [one, other] = await read(`${LINE}\n${LINE.replace('db.query', 'DB_query')}`);
    expect(other?.args_digest).toBe(one?.args_digest);
  });

  it('takes the zone and the date order that it is given', async () => {
    const [call] = await read('at,tool_name\n04/03/2025 15:00,t', {
      zone: 'Europe/Warsaw',
      options: { date_order: 'dmy' },
    });
    expect(call?.at).toBe(Date.UTC(2025, 2, 4, 14));
  });

  it.each(['Timestamp (UTC)', 'time_utc', '"Start time [GMT]"', 'Time (local),Time (UTC)'])(
    'takes the zone from the header %s',
    async (header) => {
      const cells = header.includes(',') ? '2025-03-25 15:05:09,2025-03-25 14:05:09' : '2025-03-25 14:05:09';
      expect(await read(`${header},tool\n${cells},t`, { zone: 'Europe/Warsaw' })).toMatchObject([{ at: AT }]);
    },
  );

  it('reads a short year first when told to, and the columns that it is given', async () => {
    const options = { date_order: 'ymd', at_column: 'When', tool_name_column: 'action', run_id_column: '-' };
    const file = 'when,name,Action,run\n25/03/25 14:05:09,Ana,db.query,r\n25-03-04 00:00,Ana,t,r';
    expect(await read(file, { options })).toMatchObject([
      { at: AT, tool_name: 'db.query', run_id: null },
      { at: Date.UTC(2025, 2, 4) },
    ]);
  });

  it('sees egress, and keeps no key that was given as a name', async () => {
    const key_name = `sk-sluice-${'a1B2'.repeat(10)}`;
    const [call] = await read(
      JSON.stringify({ at: AT, tool_name: 't', key_name, arguments: '{"url":"https://example.com"}' }),
    );
    expect(call).toMatchObject({ egress: true, destinations: ['example.com'] });
    expect(call?.key_name).not.toContain('a1B2');
  });
});

describe('refusals', () => {
  const csv = (row: string) => `Title\n\nat,tool_name,cost_usd\n${AT},"two\r\nlines",\n${row}\n${AT},t,\n`;

  it.each([
    ['04/03/2025 15:00,t,', /^Line 6: at: .* is ambiguous/],
    ['25/12/04 10:00,t,', /^Line 6: at: .* the year could come first or last/],
    ['25.12.04 10:00,t,', /^Line 6: at: .* the year could come first or last/],
    [`${AT},"t,\n${AT},t,\n${AT},t",`, /^Line 6: has a quote that runs on to line 8/],
    ['2025-10-26 02:30,t,', /^Line 6: at: .* came twice/],
    ['2025-03-30 02:30,t,', /^Line 6: at: .* was skipped/],
    ['2025-02-30 10:00,t,', /^Line 6: at: .* not a time that exists/],
    ['2025-02-10 25:00,t,', /^Line 6: at: .* not a time that exists/],
    ['2025-03-25,t,', /^Line 6: at: .* not a date with a time/],
    ['1.74291E+12,t,', /^Line 6: at: .* not a date with a time/],
    ['2999-01-01 00:00,t,', /^Line 6: at: .* in the future/],
    [`${AT},,`, /^Line 6: tool_name: is required/],
    [`${AT},t,"1,234"`, /^Line 6: cost_usd: .* is ambiguous/],
    [`${AT},t,-1`, /^Line 6: cost_usd: .* not an amount/],
    [`${AT},t,0,25`, /^Line 6: has 4 values where the header has 3/],
    [`${AT},"t,`, /^Line 6: has a quote that is never closed/],
    [`${AT},t\0,`, /^Line 6: tool_name: contains a NUL/],
  ])('names the line of %j', async (row, message) => {
    await expect(read(csv(row), { zone: 'Europe/Warsaw' })).rejects.toThrow(message);
  });

  it.each<[string, string | Buffer, RegExp]>([
    ['broken JSON', `${LINE}\n\n{"at":`, /^Line 3: is not valid JSON/],
    ['a first line that was cut', `${LINE.slice(-20)}\n${LINE}`, /^Line 1: is not valid JSON/],
    ['a line that is no object', `${LINE}\n7`, /^Line 2: must be a JSON object/],
    ['an endless line', `${LINE}\n{"a":"${'x'.repeat(5 << 20)}`, /^Line 2: is longer than/],
    ['mixed date orders', 'at,tool_name\n25/03/2025 10:00,t\n03/26/2025 10:00,t', /^Line 3: .* other way round/],
    ['another encoding', Buffer.from(CLEAN, 'latin1'), /^Line 2: key_name: .* save the file as UTF-8/],
    ['a doubled column', 'at,tool_name,AT\n', /^Line 1: has two columns for at/],
    ['a missing column', 'when,tool_name\n1,t', /columns at and tool_name/],
    ['unknown names', `Calls, March\nwhen;what\n${AT};t`, /which of "when", "what" they are/],
    ['a zone that is unclear', 'Time (CST),tool\n2025-03-25 14:05,t', /header says "CST"; set timezone/],
    ['a JSON array', `[${LINE}]`, /is a JSON array/],
    ['an empty file', ' \n', /is empty/],
  ])('explains %s', async (_, file, message) => {
    await expect(read(file)).rejects.toThrow(message);
  });
});

it("reads the manual's example", async () => {
  const [, example = ''] = /```csv\n([^`]+)```/.exec(readFileSync('docs/anomalies.md', 'utf8')) ?? [];
  expect(await read(example)).toMatchObject([
    { tool_name: 'crm.read', cost_micros: 2000, args_digest: expect.any(String) },
    { tool_name: 'email.send', cost_micros: 10_000, args_digest: null },
  ]);
});
