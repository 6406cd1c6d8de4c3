import type { ProviderProtocol } from '@/lib/contracts/providers';
import type { WayId } from './snippets';

interface Way {
  label: string;
  about: string;
  /** Where the snippet goes. */
  instruction: string;
  /** The kind of provider that it needs. */
  protocol?: ProviderProtocol;
}

const RELAY = 'Change the base URL and nothing else. Sluice judges every tool call before your agent sees it.';
const ASK = 'Ask before each tool call, from any language.';

function relay(label: string, protocol: ProviderProtocol, more = ''): Way {
  return { label, protocol, about: `${RELAY} ${more}`, instruction: 'Give your client the address of Sluice.' };
}

export const WAYS: Record<WayId, Way> = {
  openai: relay('OpenAI', 'openai'),
  anthropic: relay('Anthropic', 'anthropic'),
  gemini: relay('Gemini', 'gemini', 'It works for Vertex AI too.'),
  azure: relay(
    'Azure OpenAI',
    'openai',
    'Its provider has the protocol OpenAI, and your resource’s address as its base URL.',
  ),
  bedrock: relay('Bedrock', 'bedrock', 'The agent’s key goes where the access key id would.'),
  litellm: {
    label: 'LiteLLM',
    about:
      'Keep your LiteLLM proxy. It asks Sluice about the tool calls in each reply, and your agents change nothing.',
    instruction: "Add this to the proxy's configuration, and set the key in its environment.",
  },
  sdk: {
    label: 'SDK',
    about: 'Wrap any function. There are adapters for the Vercel AI SDK, OpenAI Agents and LangChain.',
    instruction: 'Install the SDK from this server, and guard each tool.',
  },
  'coding-agents': {
    label: 'Coding agents',
    about: 'A hook judges every tool call of Claude Code, Codex, Gemini CLI, opencode, Cursor and GitHub Copilot.',
    instruction: 'Each person runs this, on macOS or Linux. Afterwards, sluice doctor says what is protected.',
  },
  'claude-code': {
    label: 'Claude Code',
    about:
      "A hook judges every tool call. Creating the key registers Claude Code's tools and adds rules for its shell.",
    instruction:
      'Add this to .claude/settings.json. If Sluice cannot be reached, Claude Code 2.1.295 or later runs nothing.',
  },
  mcp: {
    label: 'MCP',
    about: 'One endpoint serves the MCP servers that you have added and reviewed.',
    instruction: "Add this to your MCP client's configuration.",
  },
  curl: { label: 'curl', about: ASK, instruction: 'Run the tool only if the answer says "allowed": true.' },
  python: {
    label: 'Python',
    about:
      'Guard any function, or every tool of OpenAI Agents, LangChain, LangGraph, Pydantic AI, CrewAI or Google ADK.',
    instruction: 'Install the SDK from this server. Your agent keeps its own key for the model.',
  },
};

export const WAY_IDS = Object.keys(WAYS) as WayId[];
