import { CODING_AGENTS_SCOPE } from '@/lib/engine/tools/built-ins';
import { builtInId } from '@/lib/engine/tools/catalog/look-up';
import type { Agent } from '@/lib/server/decision/gateway/agent';
import type { ToolCall } from './protocols/protocol';

/** Where Codex keeps its own tools. An MCP server's may have the same names. */
const OWN_NAMESPACE = /^(?:functions|collaboration|multi_agent\w*|message_user|clock)$/;

/**
 * A tool of a namespace or hosted server is `group.name` where that is registered, a coding agent's own is the
 * template's, and any other goes by its name.
 */
export function toolNameOf(
  { config, key }: Agent,
  { name, group, family }: Pick<ToolCall, 'name' | 'group' | 'family'>,
): string {
  const qualified = group && `${group}.${name}`;
  if (qualified && config.findTool(qualified)) return qualified;
  const id = family && (!group || OWN_NAMESPACE.test(group)) ? builtInId(family, name) : name;
  if (id === name) return name;
  // A key from outside the template keeps the tool that was registered for it.
  const isOwn = !key.scopes.includes(CODING_AGENTS_SCOPE) && config.findTool(name)?.tool_id === name;
  return !isOwn && config.findTool(id)?.tool_id === id ? id : name;
}
