import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { LIMITS } from '@/lib/contracts/limits';
import { FairShares } from './fair-shares';

/** Works are named by their workspace's letter and a number, and run until they are finished by name. */
function withThreads(threads: number) {
  const shares = new FairShares(threads);
  const running = new Map();
  const submit = (name: string, size = 1) =>
    shares.run(name[0], size, () => new Promise((resolve, reject) => running.set(name, { resolve, reject })));
  async function finish(name?: string, error?: Error) {
    if (error) running.get(name).reject(error);
    else running.get(name)?.resolve();
    running.delete(name);
    await setImmediate();
    return [...running.keys()];
  }
  return { submit, finish };
}

test('one workspace leaves a thread free, even on one core', async () => {
  const { submit, finish } = withThreads(2);
  for (const name of ['a1', 'a2', 'a3']) void submit(name);
  expect(await finish()).toEqual(['a1']);
  void submit('b1');
  expect(await finish()).toEqual(['a1', 'b1']);
  expect(await finish('b1')).toEqual(['a1']);
  expect(await finish('a1')).toEqual(['a2']);
});

test('a free thread goes to the workspace that has the fewest, and equals take turns', async () => {
  const { submit, finish } = withThreads(3);
  for (const name of ['a1', 'a2', 'a3', 'a4', 'b1', 'b2', 'c1', 'c2']) void submit(name);
  expect(await finish()).toEqual(['a1', 'a2', 'b1']);
  expect(await finish('a1')).toEqual(['a2', 'b1', 'c1']);
  expect(await finish('b1')).toEqual(['a2', 'c1', 'b2']);
  expect(await finish('a2')).toEqual(['c1', 'b2', 'a3']);
});

test('a work that fails gives its thread back', async () => {
  const { submit, finish } = withThreads(2);
  const failed = expect(submit('a1')).rejects.toThrow('broken');
  void submit('a2');
  await finish();
  expect(await finish('a1', new Error('broken'))).toEqual(['a2']);
  await failed;
});

test('a workspace with too much waiting is refused, and no other', async () => {
  const { submit, finish } = withThreads(2);
  const half = LIMITS.workspaceReadingBytes / 2;
  for (const name of ['a1', 'a2']) void submit(name, half);
  await expect(submit('a3')).rejects.toMatchObject({ status: 429 });
  void submit('b1', half);
  expect(await finish()).toEqual(['a1', 'b1']);
});
