import { expect, test } from 'vitest';
import { progressOf } from './progress';

const stream = { failures: 0, batch_size: 500 };
const batchOf = (events, isFull = false) => ({ items: Array(events), through: 9, isFull, hasMore: isFull });

test.each([
  [0, undefined, 1],
  [3, undefined, 8],
  [5000, undefined, 30],
  [0, 120, 120],
  [0, 86_400, 300],
  [0, -5, 1],
])(
  'after %i failures and Retry-After %s, the pause is %i seconds and the cursor stays',
  (failures, retryAfterSeconds, pause) => {
    const progress = progressOf(
      { ...stream, failures },
      batchOf(2),
      { status: 400, error: 'No.', retryAfterSeconds },
      0,
    );
    expect(progress).toMatchObject({ failures: failures + 1, next_attempt_at: new Date(pause * 1000) });
    expect(progress).not.toHaveProperty('seq');
  },
);

test('a batch that is too large is halved, and grows back; one event that is too large is a failure', () => {
  const tooLarge = { status: 413, error: 'Too large.' };
  expect(progressOf(stream, batchOf(7), tooLarge, 0)).toEqual({ batch_size: 4 });
  expect(progressOf({ ...stream, batch_size: 1 }, batchOf(1, true), {}, 0)).toMatchObject({ seq: 9, batch_size: 2 });
  expect(progressOf(stream, batchOf(1), {}, 0)).toMatchObject({ batch_size: 500 });
  expect(progressOf(stream, batchOf(1), tooLarge, 0)).toMatchObject({ failures: 1 });
});
