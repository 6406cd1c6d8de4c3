import { z } from 'zod';
import { identifier } from '@/lib/contracts/common';
import { validate } from '@/lib/contracts/validate';
import { fileError } from '../file-error';
import { linesOf } from '../read-lines';

const callSchema = z.object({
  tool: identifier,
  arguments: z.unknown().optional(),
  result: z.unknown().optional(),
  error: z.unknown().optional(),
  turn: z.number().nullish(),
  unanswered: z.boolean().nullish(),
});

/** Other fields, such as a benchmark's labels, are dropped here and never sent. */
const runSchema = z.object({
  id: z.union([z.string().min(1), z.number().transform(String)]).nullish(),
  model: identifier.nullish(),
  user_prompt: z.string().nullish(),
  user_messages: z.array(z.string()).nullish(),
  calls: z.array(callSchema),
});

export type RecordedCall = z.output<typeof callSchema>;
export type RecordedRun = z.output<typeof runSchema> & { place: string };

/** One run a line, plain or gzipped. */
export async function* readRuns(files: string[]): AsyncGenerator<RecordedRun> {
  for (const file of files) {
    let number = 0;
    try {
      for await (const line of await linesOf(file)) {
        number++;
        if (line.trim() !== '') yield { ...validate(runSchema, JSON.parse(line), 'run'), place: `${file}:${number}` };
      }
    } catch (error) {
      const hint = error instanceof SyntaxError ? '. Each line must be one run, as a JSON object' : '';
      const place = error instanceof SyntaxError || 'details' in (error as Error) ? `${file}:${number}` : file;
      throw new Error(`${fileError(place, error).message}${hint}.`, { cause: error });
    }
  }
}
