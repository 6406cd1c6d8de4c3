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

/** What is typed is part of the value at once, so no way of saving loses it. Enter, a comma or leaving makes it a tag. */
export function TagInput({
  value,
  onValueChange,
  suggestions = [],
  className,
  placeholder,
  ...props
}: TagInputProps): ReactNode {
  const [typing, setTyping] = useState<{ text: string; after: readonly string[] }>();
  const tags = typing?.after ?? value;
  const listId = useId();

  function type(text: string): void {
    const typed = text
      .split(',')
      .map((tag) => tag.trim())
      .filter(Boolean);
    onValueChange([...new Set([...tags, ...typed])]);
    setTyping(text && !text.includes(',') ? { text, after: tags } : undefined);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === 'Enter' && typing) {
      event.preventDefault();
      setTyping(undefined);
    }
    if (event.key === 'Backspace' && !typing && value.length > 0) onValueChange(value.slice(0, -1));
  }

  return (
    <div
      className={cn(
        controlClass,
        'flex min-h-8 flex-wrap items-center gap-1 px-1 py-0.75 -outline-offset-1 outline-accent has-aria-invalid:border-danger has-[input:focus]:outline-2',
        className,
      )}
    >
      {tags.map((tag) => (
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
        value={typing?.text ?? ''}
        placeholder={value.length === 0 ? placeholder : undefined}
        className="h-6 min-w-24 flex-1 bg-transparent px-1.5 outline-none placeholder:text-fg-muted/80"
        onChange={({ target }) => type(target.value)}
        onKeyDown={onKeyDown}
        onBlur={() => setTyping(undefined)}
        {...props}
      />
      <datalist id={listId}>
        {suggestions
          .filter((tag) => !tags.includes(tag))
          .map((tag) => (
            <option key={tag} value={tag} />
          ))}
      </datalist>
    </div>
  );
}
