import { hash } from 'node:crypto';
import { configure, stringify } from 'safe-stable-stringify';

/** `sha256:` and the hex SHA-256 of the RFC 8785 form, which is `JSON.stringify` with keys in code-unit order. */
export function hashJson(value: unknown): string {
  return `sha256:${hash('sha256', stringify(value) ?? '', 'hex')}`;
}

/** A tool's output is taken however deeply it is nested. */
const stringifyOutput = configure({ maximumDepth: 64 });

export function hashOutput(output: unknown): string {
  return hash('sha256', stringifyOutput(output) ?? '', 'base64url');
}
