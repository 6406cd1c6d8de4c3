import { CallRefused, SluiceError } from '../errors.js';
import { clientOf } from '../guard.js';
import type { AdapterOptions } from './shared.js';

const LONGEST_REPLY = 2000;

/** A tool of its own, since a strict schema leaves the model no room for an answer among a call's arguments. */
export const REPLY_TOOL = {
  name: 'sluice_reply',
  description: "Answers an approver's question about a held call. Use it only when a tool's result tells you to.",
  schema: {
    type: 'object' as const,
    properties: { approval_id: { type: 'string' as const }, message: { type: 'string' as const } },
    required: ['approval_id', 'message'],
    additionalProperties: false,
  },
};

export const hasReplyTool = ({ replyTool, onQuestion }: AdapterOptions): boolean => replyTool ?? !onQuestion;

export async function replyToApprover(input: unknown, options: AdapterOptions): Promise<string> {
  const { approval_id: id = '', message = '' } = input as { approval_id?: string; message?: unknown };
  const sluice = clientOf(options);
  // The key could answer for other runs too, and their ids can be guessed.
  if (!sluice.asked.has(id)) return `No question of approval ${id} is open in this run. Make the held call again.`;
  try {
    await sluice.reply(id, String(message).slice(0, LONGEST_REPLY));
  } catch (error) {
    if (!(error instanceof SluiceError) || error.code === 'unreachable') throw error;
    return `${error.message} Make the held call again.`;
  }
  return 'The approver has your answer. Make the same call again to wait for their decision.';
}

/** What the model reads in place of a tool's result. Any other error is thrown on. */
export function toldOf(error: unknown, options: AdapterOptions): string {
  if (error instanceof SluiceError && error.code === 'tool_timeout') return error.message;
  if (!(error instanceof CallRefused)) throw error;
  if (error.code !== 'approval_question') return error.message;
  const how = hasReplyTool(options) ? `Answer with ${REPLY_TOOL.name}, then make` : 'To wait for their decision, make';
  return `${error.message}\n${how} the same call again.`;
}
