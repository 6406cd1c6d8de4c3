import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { Entry } from '../model/entries';
import { MANY, type ObservedCall } from './call';
import { draftFix } from './fixes';
import { tallyEntry } from './log-entries';
import { RecentMap } from './recent-map';
import { createMemory, openStream } from './stream';
import { Tally } from './tally';
import { TOOL_NAMES_PER_HOUR } from './tool-names';
import { WallClock } from './wall-clock';

const START = Date.UTC(2026, 1, 2);
const newTally = (zone = 'UTC') => new Tally(openStream(createMemory()), new WallClock(zone));

function tallyOf(calls: Partial<ObservedCall>[], zone?: string) {
  const tally = newTally(zone);
  const usual = { at: START, key_id: 'k', tool_name: 'db.query', from_tool: null, run_id: null, conversation_id: null };
  for (const call of calls)
    tally.addCall({ ...usual, args_digest: 'same', risky: false, registered: false, ...call }, 0);
  return tally;
}

const every = (seconds: number, length: number, fields = (_: number): Partial<ObservedCall> => ({})) =>
  Array.from({ length }, (_, index) => ({ at: START + index * seconds * 1000, ...fields(index) }));

describe('retry loops', () => {
  it('counts every call of a tight loop once', () => {
    expect(tallyOf(every(2, 40)).loops).toMatchObject([{ first_seen: START, added: 40 }]);
  });

  it('does not take polling, paging or a few retries for a loop', () => {
    expect(tallyOf(every(10, 500)).loops).toEqual([]);
    expect(tallyOf(every(0, 50, (page) => ({ args_digest: `page ${page}` }))).loops).toEqual([]);
    expect(tallyOf(every(0, 5)).loops).toEqual([]);
  });

  it('takes changing results for polling, and the same result again for a loop', () => {
    const loopsWith = (output: (index: number) => string) => {
      const tally = newTally();
      const call = { key_id: 'k', tool_name: 'job.status', run_id: 'r' };
      for (const [index, { at }] of every(1, 20).entries()) {
        tallyEntry(tally, { ...call, type: 'decision', at, verdict: 'allow', args_digest: 'a' } as Entry);
        tallyEntry(tally, { ...call, type: 'result', at, digests: { call: 'a', output: output(index) } } as Entry);
      }
      return tally.loops.map(({ added }) => added);
    };
    expect(loopsWith((index) => `${index}%`)).toEqual([]);
    expect(loopsWith(() => 'stuck')).toEqual([20]);
    expect(loopsWith((index) => `${Math.min(index, 10)}%`)).toEqual([10]);
  });

  it('groups by conversation, then run, then key', () => {
    const loops = (fields: (index: number) => Partial<ObservedCall>) => tallyOf(every(1, 10, fields)).loops.length;
    expect(loops((index) => ({ conversation_id: `c${index}`, run_id: 'r' }))).toBe(0);
    expect(loops((index) => ({ conversation_id: 'c', run_id: `r${index}` }))).toBe(1);
    expect(loops((index) => ({ run_id: `r${index}` }))).toBe(0);
    expect(loops((index) => ({ key_id: `k${index}` }))).toBe(0);
  });

  it('agrees with brute force on which calls are in a loop', () => {
    fc.assert(
      fc.property(fc.array(fc.integer({ min: 0, max: 16_000 }), { maxLength: 60, size: 'max' }), (gaps) => {
        let at = START;
        const times = gaps.map((gap) => (at += gap));
        const inLoop = times.filter((_, index) =>
          times.some(
            (from, first) => first <= index && index < first + 6 && (times[first + 5] ?? Infinity) - from <= 40_000,
          ),
        );
        const { loops } = tallyOf(times.map((time) => ({ at: time })));
        expect(loops.reduce((sum, { added }) => sum + added, 0)).toBe(inLoop.length);
      }),
    );
  });
});

it('starts hours on the local clock', () => {
  expect(tallyOf([{}], 'Asia/Kolkata').hours()[0]?.start).toBe(START - 30 * 60_000);
});

it('counts invented tool names as one, and never a registered one', () => {
  const invented = every(0, 5000, (index) => ({
    tool_name: `t${index}`,
    from_tool: `t${index - 1}`,
    args_digest: null,
  }));
  const tally = tallyOf([...invented, { tool_name: 'pay', registered: true }]);
  const totals = new Map(tally.hours().map(({ tool_name, total }) => [tool_name, total]));
  expect([totals.get(MANY), totals.get('pay'), totals.get('')]).toEqual([5000 - TOOL_NAMES_PER_HOUR, 1, 5001]);
  expect(tally.paths.size).toBe(TOOL_NAMES_PER_HOUR + 1);
});

it('forgets the oldest keys once its budget is spent', () => {
  const recent = new RecentMap<number>(10_000);
  for (let index = 0; index < 1000; index++) recent.set(`key ${index}`, index);
  expect([recent.get('key 700'), recent.get('key 900')]).toEqual([undefined, 900]);
});

it('counts a call once, and its cost as it settles', () => {
  const tally = newTally();
  const call = {
    type: 'decision',
    at: START,
    key_id: 'new',
    lineage_id: 'k',
    tool_name: 't',
    verdict: 'allow',
    args_digest: 'a',
    cost_micros: 100,
  };
  const model = { ...call, kind: 'model', tool_name: 'model:m', cost_micros: 9000 };
  const entries = [
    call,
    { ...call, twin_of: 1 },
    { ...call, kind: 'offer' },
    { ...call, verdict: 'deny' },
    { type: 'result', settlement: { cost_micros: 130, delta_micros: 30, charge: call } },
    model,
    { type: 'result', settlement: { cost_micros: 500, delta_micros: -8500, charge: model } },
  ];
  for (const entry of entries) tallyEntry(tally, entry as Entry);
  const totals = tally.hours().filter(({ key_id }) => key_id === 'k');
  expect(totals.map(({ tool_name, metric, total }) => [tool_name, metric, total])).toEqual([
    ['t', 'calls', 2],
    ['model:m', 'calls', 1],
    ['t', 'cost', 130],
    ['model:m', 'cost', 500],
  ]);
});

it("never lets a tool's name widen the rule that is drafted for it", () => {
  const subject = { kind: 'novel_path', tool_name: '*', run_id: null, conversation_id: null, usual_peak: 0 } as const;
  expect(draftFix(subject, 'block_tool').rule.tool_name_glob).toBe('?');
});
