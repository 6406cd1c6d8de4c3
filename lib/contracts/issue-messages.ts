import type { z } from 'zod';

type Issue = z.core.$ZodRawIssue;

const TYPES: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object',
  record: 'an object',
};
const COUNTED: Record<string, string> = { string: 'character', array: 'item' };
const MOST_CHOICES_NAMED = 30;

function describeBound(origin: string, bound: number | bigint, words: string): string {
  const unit = COUNTED[origin];
  const amount = bound.toLocaleString('en-US', { maximumFractionDigits: 20 });
  return unit ? `must have ${words} ${amount} ${unit}${bound === 1 ? '' : 's'}` : `must be ${words} ${amount}`;
}

/** What is wrong, in words that follow the field's name or its label in a form. Undefined leaves zod's own. */
export function describeIssue(issue: Issue): string | undefined {
  if (issue.input === undefined) return 'is required';
  switch (issue.code) {
    case 'too_small':
      if (issue.minimum === 1 && issue.origin in COUNTED) return 'must not be empty';
      return describeBound(issue.origin, issue.minimum, issue.inclusive === false ? 'more than' : 'at least');
    case 'too_big':
      return describeBound(issue.origin, issue.maximum, issue.inclusive === false ? 'less than' : 'at most');
    case 'invalid_type':
      return `must be ${TYPES[issue.expected] ?? issue.expected}`;
    case 'invalid_value': {
      const named = issue.values.slice(0, MOST_CHOICES_NAMED).map(String).join(', ');
      if (issue.values.length === 1) return `must be ${named}`;
      return `must be one of ${named}${issue.values.length > MOST_CHOICES_NAMED ? ', …' : ''}`;
    }
    case 'invalid_format':
      return issue.format === 'regex' ? `must match ${issue.pattern}` : `must be a valid ${issue.format}`;
    default:
      return undefined;
  }
}
