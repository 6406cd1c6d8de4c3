import { createContext, use } from 'react';
import type { ListedKey } from '@/lib/contracts/keys';
import type { ToolView } from '@/lib/contracts/tools';
import type { Draft, Kind } from './draft';

export interface Editor {
  draft: Draft;
  set(change: Partial<Draft>): void;
  setKind(kind: Kind): void;
  /** The problem with a field, or with anything inside it. */
  errorAt(field: string): string | undefined;
  tools: ToolView[];
  /** Empty for a reader who may not list them. */
  keys: ListedKey[];
}

export const EditorContext = createContext<Editor | undefined>(undefined);

export function useEditor(): Editor {
  const editor = use(EditorContext);
  if (!editor) throw new Error('useEditor needs a RuleEditor around it.');
  return editor;
}

/** The id of the editor's `datalist` of registered tools. */
export const TOOL_NAMES_LIST = 'rule-editor-tools';
