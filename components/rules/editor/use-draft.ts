import { useMemo, useState } from 'react';
import { formatJson } from '@/lib/client/format';
import type { FieldProblem } from '@/lib/contracts/errors';
import { sameJson } from '@/lib/contracts/patch';
import type { RuleSpec } from '@/lib/engine/model/rule-types';
import { check, type Draft, draftOfKind, type Kind, kindOf, parseDraft } from './draft';

interface DraftState {
  draft: Draft;
  set(change: Partial<Draft>): void;
  setKind(kind: Kind): void;
  /** As typed in the JSON tab, or else the draft's own. */
  json: string;
  setJson(text: string): void;
  /** While set, the text is ahead of the draft. */
  jsonError?: string;
  /** The rule as the server would store it; undefined while it has problems. */
  spec?: RuleSpec;
  problems: FieldProblem[];
  dirty: boolean;
}

interface Typed {
  /** Keeps the fields of other kinds and verdicts too, so that a look at one of them loses nothing. */
  fields: Draft;
  kind: Kind;
  text?: string;
  jsonError?: string;
}

export function useDraft(initial: Draft): DraftState {
  const [{ fields, kind, text, jsonError }, setTyped] = useState<Typed>({ fields: initial, kind: kindOf(initial) });
  const draft = useMemo(() => draftOfKind(fields, kind), [fields, kind]);
  const { spec, problems } = useMemo(() => check(draft), [draft]);
  function setJson(json: string): void {
    try {
      const parsed = parseDraft(json);
      setTyped({ fields: parsed, kind: kindOf(parsed), text: json });
    } catch (error) {
      setTyped({ fields, kind, text: json, jsonError: (error as Error).message });
    }
  }
  return {
    draft,
    set: (change) => setTyped((typed) => ({ kind: typed.kind, fields: { ...typed.fields, ...change } })),
    setKind: (next) => setTyped({ fields, kind: next }),
    json: text ?? formatJson(draft),
    setJson,
    jsonError,
    spec: jsonError ? undefined : spec,
    problems: draft.label.trim() ? problems : [{ field: 'label', message: 'Give the rule a name.' }, ...problems],
    dirty: jsonError !== undefined || !sameJson(draft, initial),
  };
}
