'use client';

import { X } from 'lucide-react';
import { type ComponentProps, type KeyboardEvent, type ReactNode, useId, useState } from 'react';
import { cn } from './cn';
import { useFieldControl } from './field';
import { controlClass } from './input';

interface TagInputProps extends Omit<ComponentProps<'input'>, 'value' | 'onChange'> {
  value: readonly string[];
  onValueChange: (tags: string[]) => void;
  suggestions?: readonly string[];
}

/** Enter, a comma or leaving the control turns the typed text into tags. */
export function TagInput({
  value,
  onValueChange,
  suggestions = [],
  className,
  placeholder,
  ...props
}: TagInputProps): ReactNode {
  const [draft, setDraft] = useState('');
  const listId = useId();

  function add(text: string): void {
    const typed = text
      .split(',')
      .map((tag) => tag.trim())
      .filter(Boolean);
    if (typed.length > 0) onValueChange([...new Set([...value, ...typed])]);
    setDraft('');
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === 'Enter' && draft) {
      event.preventDefault();
      add(draft);
    }
    if (event.key === 'Backspace' && !draft && value.length > 0) onValueChange(value.slice(0, -1));
  }

  return (
    <div
      className={cn(
        controlClass,
        'flex min-h-8 flex-wrap items-center gap-1 px-1 py-0.75 -outline-offset-1 outline-accent has-aria-invalid:border-danger has-[input:focus]:outline-2',
        className,
      )}
    >
      {value.map((tag) => (
        <span key={tag} className="flex h-6 max-w-full items-center rounded bg-muted pl-1.5 font-mono text-xs">
          <span className="truncate">{tag}</span>
          <button
            type="button"
            aria-label={`Remove ${tag}`}
            disabled={props.disabled}
            className="grid size-6 shrink-0 place-items-center rounded text-fg-muted hover:text-fg"
            onClick={() => onValueChange(value.filter((other) => other !== tag))}
          >
            <X aria-hidden className="size-3" />
          </button>
        </span>
      ))}
      <input
        {...useFieldControl()}
        list={listId}
        value={draft}
        placeholder={value.length === 0 ? placeholder : undefined}
        className="h-6 min-w-24 flex-1 bg-transparent px-1.5 outline-none placeholder:text-fg-muted/80"
        onChange={({ target }) => (target.value.includes(',') ? add(target.value) : setDraft(target.value))}
        onKeyDown={onKeyDown}
        onBlur={() => add(draft)}
        {...props}
      />
      <datalist id={listId}>
        {suggestions
          .filter((tag) => !value.includes(tag))
          .map((tag) => (
            <option key={tag} value={tag} />
          ))}
      </datalist>
    </div>
  );
}
