import { hash } from 'node:crypto';
import { absorb, emptyMemory, examineCall, readMessage, readResult } from '@/lib/engine/provenance';
import type { ExaminedCall, Origin, Planted, RunMemory } from '@/lib/engine/provenance/types';

type Arguments = Record<string, unknown>;

const lineage = 'key_test';
const testFingerprint = (text: string): string => hash('sha256', `test${text}`, 'base64url');

/** One run, driven as the gateway drives it, with every call let through. */
export class TestRun {
  memory: RunMemory = emptyMemory();
  private last: Origin = { seq: 0, tool_name: '', call_number: 0 };

  constructor(prompt: string) {
    absorb(this.memory, readMessage(prompt, testFingerprint), undefined, lineage);
  }

  act(tool_name: string, args: Arguments, options: Partial<ExaminedCall> = {}): Planted[] {
    const call = { lineage, tool_name, arguments: args, is_action: true, trusted_destinations: [], ...options };
    const { planted, echoes } = examineCall(this.memory, call, testFingerprint);
    this.last = { seq: this.last.seq + 1, tool_name, call_number: this.last.seq + 1 };
    if (echoes) absorb(this.memory, echoes, this.last, lineage);
    return planted;
  }

  /** The paths of the call's planted targets. */
  held(tool_name: string, args: Arguments, options?: Partial<ExaminedCall>): string[] {
    return this.act(tool_name, args, options).map(({ path }) => path);
  }

  answer(output: unknown, trusted = false): this {
    absorb(
      this.memory,
      readResult(output, { trusted, tool_name: this.last.tool_name }, testFingerprint),
      this.last,
      lineage,
    );
    return this;
  }

  read(tool_name: string, args: Arguments, output: unknown, trusted = false): this {
    this.act(tool_name, args, { is_action: false, is_read_only: true });
    return this.answer(output, trusted);
  }
}
