import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { eventually } from '@/test/eventually';
import type { DatabaseKind } from '@/test/server-process';

interface Settings {
  seconds: number;
  rounds: number;
  events: number;
  soakMinutes: number;
  database: DatabaseKind;
  build: boolean;
  only?: string;
  checkout?: string;
  against?: string;
}

/** Set from the command line. */
export const settings: Settings = {
  seconds: 3,
  rounds: 3,
  events: 1_000_000,
  soakMinutes: 1,
  database: 'postgres',
  build: true,
};

export const isWanted = (row: string): boolean => row.includes(settings.only ?? '');

/** The server saves its state every five seconds, and its followers run more often. */
export const SAVED_WITHIN_MS = 5500;

export const ROOT = path.join(import.meta.dirname, '..');

const cleanups: (() => unknown)[] = [];
let folder: string | undefined;

/** Runs when the current suite ends. */
export function atEnd(cleanup: () => unknown): void {
  cleanups.push(cleanup);
}

export async function cleanUp(): Promise<void> {
  for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
}

export function scratch(): string {
  if (folder) return folder;
  const made = fs.mkdtempSync(path.join(os.tmpdir(), 'sluice-bench-'));
  atEnd(() => {
    fs.rmSync(made, { recursive: true, force: true });
    folder = undefined;
  });
  return (folder = made);
}

/** Starts a server with its output in a file, and waits until its address answers. */
export async function startProgram(
  command: string,
  args: string[],
  url: string,
  env: NodeJS.ProcessEnv = process.env,
): Promise<void> {
  const logFile = path.join(scratch(), `${new URL(url).port}.log`);
  const log = fs.openSync(logFile, 'a');
  const child = spawn(command, args, { stdio: ['ignore', log, log], env, cwd: ROOT });
  const exited = once(child, 'exit');
  atEnd(() => child.kill('SIGKILL') && exited);
  await eventually(async () => child.exitCode !== null || (await fetch(url)).arrayBuffer());
  if (child.exitCode !== null) throw new Error(`${command} did not start:\n${fs.readFileSync(logFile, 'utf8')}`);
}
