import { isObject, objectOf, objectsOf, type Json } from '../json';

/** Among several tools a call stays required, since an agent's typed answer is often one of them. */
export function forcesTool({ tool_choice: choice, tools }: Json): boolean {
  if (!isObject(choice)) return choice === 'required' && objectsOf(tools).length === 1;
  if (choice.type !== 'allowed_tools') return true;
  const allowed = objectOf(choice.allowed_tools ?? choice);
  return allowed.mode === 'required' && objectsOf(allowed.tools).length === 1;
}
