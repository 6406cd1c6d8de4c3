import { PROJECT } from './coding-session';

/** How one coding agent tells its hook of a prompt and of a shell command, and the answer that lets the command run. */
export interface HookDialect {
  prompt(session: string, prompt: string): object;
  before(session: string, command: string): object;
  after(session: string, command: string, output: string): object;
  allows: object;
}

function dialect(
  [prompted, before, after]: [string, string, string],
  tool_name: string,
  result: (output: string) => object,
  context = (session_id: string): object => ({ session_id, cwd: PROJECT }),
): HookDialect {
  const use = (session: string, command: string): object => ({
    ...context(session),
    tool_name,
    tool_input: { command },
  });
  return {
    prompt: (session, prompt) => ({ hook_event_name: prompted, ...context(session), prompt }),
    before: (session, command) => ({ hook_event_name: before, ...use(session, command) }),
    after: (session, command, output) => ({ hook_event_name: after, ...use(session, command), ...result(output) }),
    allows: {},
  };
}

const copilotUse = (sessionId: string, command: string): object => ({
  sessionId,
  cwd: PROJECT,
  toolName: 'bash',
  toolArgs: JSON.stringify({ command }),
});

export const HOOKS = {
  'claude-code': dialect(['UserPromptSubmit', 'PreToolUse', 'PostToolUse'], 'Bash', (stdout) => ({
    tool_response: { stdout, stderr: '' },
  })),
  codex: dialect(['UserPromptSubmit', 'PreToolUse', 'PostToolUse'], 'Bash', (tool_response) => ({ tool_response })),
  'gemini-cli': dialect(['BeforeAgent', 'BeforeTool', 'AfterTool'], 'run_shell_command', (llmContent) => ({
    tool_response: { llmContent },
  })),
  opencode: dialect(['chat.message', 'tool.execute.before', 'tool.execute.after'], 'bash', (tool_response) => ({
    tool_response,
  })),
  cursor: {
    ...dialect(
      ['beforeSubmitPrompt', 'preToolUse', 'postToolUse'],
      'Shell',
      (output) => ({ tool_output: JSON.stringify({ output }) }),
      (conversation_id) => ({ conversation_id, workspace_roots: [PROJECT] }),
    ),
    allows: { permission: 'allow' },
  },
  copilot: {
    prompt: (sessionId, prompt) => ({ sessionId, cwd: PROJECT, prompt }),
    before: copilotUse,
    after: (session, command, textResultForLlm) => ({
      ...copilotUse(session, command),
      toolResult: { textResultForLlm },
    }),
    allows: {},
  },
} satisfies Record<string, HookDialect>;
