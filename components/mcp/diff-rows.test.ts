import fc from 'fast-check';
import { expect, it } from 'vitest';
import { definitionText } from './definition-text';
import { diffRows } from './diff-rows';

const textOf = (rows, side) => rows.flatMap((row) => row[side]?.map(({ text }) => text).join('') ?? []).join('\n');

it('shows all of both texts, whatever they are', () => {
  const text = fc.array(fc.constantFrom('a', 'b c', 'b d', 'e'), { minLength: 1 }).map((lines) => lines.join('\n'));
  fc.assert(
    fc.property(text, text, (before, after) => {
      const rows = diffRows(before, after);
      expect([textOf(rows, 'before'), textOf(rows, 'after')]).toEqual([before, after]);
    }),
  );
});

it('marks only the words that changed', () => {
  const [same, changed] = diffRows('name: add\nAdds numbers', 'name: add\nAdds secret numbers');
  expect(same.isChanged).toBe(false);
  expect(changed.after.filter((part) => part.isChanged).map((part) => part.text.trim())).toEqual(['secret']);
});

it('writes a definition with hidden characters shown, in values and in keys', () => {
  const text = definitionText({ inputSchema: { properties: { 'a\u200B': {} } }, description: 'x\u202Ey', name: 'add' });
  expect(text).toBe('name: add\ndescription: |-\n  x⟦U+202E⟧y\ninputSchema:\n  properties:\n    a⟦U+200B⟧: {}\n');
});
