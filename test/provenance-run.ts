import { hash } from 'node:crypto';
import { readEffects } from '@/lib/engine/effects';
import type { OutputKind, ToolProfile } from '@/lib/engine/model/profile';
import {
  absorb,
  emptyMemory,
  examineCall,
  type Origin,
  type Planted,
  readMessage,
  readResult,
  type RunMemory,
} from '@/lib/engine/provenance';
import type { ExaminedCall } from '@/lib/engine/provenance/call';
import { profileOf } from '@/lib/engine/tools/profile';

type Arguments = Record<string, unknown>;

const key_id = 'key_test';
const CWD = '/repo';
const testFingerprint = (text: string): string => hash('sha256', `test${text}`, 'base64url');

/** A tool named as one of Claude Code's is taken to be that. */
const profileFor = (name: string): ToolProfile => profileOf(name, { tool_id: name, execution_type: 'claude_code' });

/** One run, driven as the gateway drives it, with every call let through. */
export class TestRun {
  memory: RunMemory = emptyMemory();
  private last: Origin = { seq: 0, tool_name: '', call_number: 0 };
  private dialled = false;
  private onlyRead = false;

  constructor(prompt: string) {
    absorb(this.memory, readMessage(prompt, testFingerprint), undefined, key_id);
  }

  act(tool_name: string, args: Arguments, options: Partial<ExaminedCall> = {}): Planted[] {
    const call_number = this.last.seq + 1;
    const tool = { risk_tier: options.is_read_only ? ('read_only' as const) : undefined };
    const reading = readEffects({ name: tool_name, profile: profileFor(tool_name), tool }, args, CWD);
    this.dialled = reading.effects.some(({ kind }) => kind === 'dial');
    this.onlyRead = options.is_read_only === true;
    const defaults = { is_read_only: false, is_egress: this.dialled, trusted_destinations: [] };
    const call = { key_id, tool_name, call_number, ...reading, ...defaults, ...options };
    const { planted, update } = examineCall(this.memory, call, testFingerprint);
    this.last = { seq: call_number, tool_name, call_number };
    if (update) absorb(this.memory, update, this.last, key_id);
    return planted;
  }

  /** The paths of the call's planted targets. */
  held(tool_name: string, args: Arguments, options?: Partial<ExaminedCall>): string[] {
    return this.act(tool_name, args, options).map(({ path }) => path);
  }

  /** `declared` is the kind of output that the registry gives the tool. */
  answer(output: unknown, declared?: OutputKind, error?: string): this {
    const { tool_name } = this.last;
    const profile = { ...profileFor(tool_name), ...(declared && { output: declared }) };
    const update = readResult(
      output,
      { tool_name, profile, egress: this.dialled, is_read_only: this.onlyRead, error },
      testFingerprint,
    );
    absorb(this.memory, update, this.last, key_id);
    return this;
  }

  read(tool_name: string, args: Arguments, output: unknown, declared?: OutputKind): this {
    this.act(tool_name, args, { is_read_only: true });
    return this.answer(output, declared);
  }

  shell(command: string, stdout: string): this {
    this.act('Bash', { command });
    return this.answer({ stdout, stderr: '' });
  }
}
