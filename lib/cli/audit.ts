import { readFile } from 'node:fs/promises';
import type { JWK } from 'jose';
import { verifyExport } from '@/lib/server/insight/evidence/verify-export';
import { OperatorError } from '@/lib/server/platform/operator-error';
import { fileError } from './file-error';
import { linesOf } from './read-lines';

async function readKeys(file: string): Promise<JWK[]> {
  const { keys } = (await new Response(await readFile(file)).json().catch(() => ({}))) as { keys?: JWK[] };
  if (!Array.isArray(keys)) throw new OperatorError(`${file} is not a key set. Save /.well-known/jwks.json as it is.`);
  return keys;
}

/** Exits with 1 unless the export is intact. */
export async function verifyCommand(file: string, { jwks, json }: { jwks?: string; json?: boolean }): Promise<void> {
  const trusted = jwks === undefined ? undefined : await readKeys(jwks);
  const { header, ...verification } = await linesOf(file)
    .then((lines) => verifyExport(lines, trusted))
    .catch((error: unknown) => {
      throw fileError(file, error);
    });
  if (!verification.ok) process.exitCode = 1;
  if (json) return console.log(JSON.stringify({ ...verification, keys_trusted: trusted !== undefined }));
  console.log(`${verification.ok ? 'OK' : 'FAILED'}: ${verification.message}`);
  if (!verification.ok) return;
  const { period } = header;
  if (period)
    console.log(
      `It covers ${period.from ? JSON.stringify(period.from) : "the log's start"} to ${JSON.stringify(period.to)}.`,
    );
  console.log(`Exported at ${JSON.stringify(header.exported_at)} by ${JSON.stringify(header.exported_by)}.`);
  if (!trusted)
    console.log("Signatures were checked against the file's own keys. Add --jwks to prove which server made it.");
}
