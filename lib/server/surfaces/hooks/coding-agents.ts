import { claudeCode } from './claude-code';
import { codex } from './codex';
import type { CodingAgent } from './coding-agent';
import { copilot } from './copilot';
import { cursor } from './cursor';
import { geminiCli } from './gemini-cli';
import { opencode } from './opencode';

export const CODING_AGENTS: CodingAgent[] = [
  // One folder a line.
  claudeCode,
  codex,
  geminiCli,
  opencode,
  cursor,
  copilot,
];
