'use client';

import { type ReactNode, useState } from 'react';
import { SearchInput } from '@/components/ui/input';

interface SearchFormProps {
  label: string;
  placeholder: string;
  value: string;
  onSearch: (text: string | null) => void;
}

/** A search that waits for Enter, for where half a word finds nothing. Give it the value as its `key`. */
export function SearchForm({ label, placeholder, value, onSearch }: SearchFormProps): ReactNode {
  const [typed, setTyped] = useState(value);
  return (
    <form
      role="search"
      className="w-full sm:w-auto"
      onSubmit={(event) => {
        event.preventDefault();
        onSearch(typed.trim() || null);
      }}
    >
      <SearchInput
        aria-label={label}
        placeholder={placeholder}
        value={typed}
        onChange={({ target }) => {
          setTyped(target.value);
          if (target.value === '' && value) onSearch(null);
        }}
      />
    </form>
  );
}
