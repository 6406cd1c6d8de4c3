import type { ReactNode } from 'react';
import { Field } from '@/components/ui/field';
import { Input } from '@/components/ui/input';
import { LONGEST_REMARK } from '@/lib/contracts/approvals';

interface CommentFieldProps {
  isQuestion?: boolean;
  value: string;
  onChange: (value: string) => void;
}

export function CommentField({ isQuestion = false, value, onChange }: CommentFieldProps): ReactNode {
  return (
    <Field
      label={isQuestion ? 'Question' : 'Comment'}
      optional={!isQuestion}
      hint="The agent reads it, and it stays in the log."
    >
      <Input
        required={isQuestion}
        maxLength={LONGEST_REMARK}
        value={value}
        onChange={({ target }) => onChange(target.value)}
      />
    </Field>
  );
}
