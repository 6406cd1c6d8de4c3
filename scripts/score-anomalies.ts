/**
 * Scores spike detection, with the defaults that the server uses, on labelled series such as NAB's.
 * Usage: npm run score-anomalies -- FOLDER [--json] [--choose]
 * With --choose, each series is scored with the constants that the others choose.
 * Each .json file in the folder has `start`, hourly `counts`, and `windows` as pairs of times.
 */
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { z } from 'zod';
import { chooseTuning } from '@/lib/engine/anomalies/choose-tuning';
import { scoreSeries } from '@/lib/engine/anomalies/labelled-series';

const time = z.iso.datetime({ offset: true }).transform(Date.parse);
const seriesSchema = z.object({
  start: time,
  step_seconds: z.literal(3600).optional(),
  counts: z.array(z.number().min(0)),
  windows: z.array(z.tuple([time, time])),
});

function fail(message: string): never {
  console.error(message);
  process.exit(1);
}

function readSeries(file: string): z.output<typeof seriesSchema> {
  try {
    return seriesSchema.parse(JSON.parse(new TextDecoder().decode(readFileSync(file))));
  } catch (error) {
    return fail(`${file}: ${error instanceof z.ZodError ? z.prettifyError(error) : String(error)}`);
  }
}

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: { json: { type: 'boolean' }, choose: { type: 'boolean' } },
});
const folder = positionals[0] ?? fail('Usage: npm run score-anomalies -- FOLDER [--json] [--choose]');
const files = readdirSync(folder).filter((name) => name.endsWith('.json'));
if (files.length === 0) fail(`${folder} holds no .json series.`);
if (values.choose && files.length < 2) fail('--choose needs at least two series.');

const labelled = files.sort().map((name) => readSeries(path.join(folder, name)));
const chosen = values.choose ? chooseTuning(labelled) : undefined;
const series = (chosen?.leftOut ?? labelled.map((one) => scoreSeries(one))).map((score, index) => ({
  name: path.basename(files[index] ?? '', '.json'),
  ...score,
}));
const sum = (field: 'windows' | 'found' | 'false_alerts' | 'weeks'): number =>
  series.reduce((total, one) => total + one[field], 0);
const total = {
  name: 'all',
  windows: sum('windows'),
  found: sum('found'),
  false_alerts: sum('false_alerts'),
  weeks: sum('weeks'),
};
const rows = [...series, total].map(({ name, windows, found, false_alerts, weeks }) => ({
  name,
  windows,
  found,
  false_alerts,
  weeks: Number(weeks.toFixed(1)),
  false_alerts_per_week: weeks > 0 ? Number((false_alerts / weeks).toFixed(2)) : 0,
}));

if (values.json) console.log(JSON.stringify({ ...rows.at(-1), tuning: chosen?.tuning, series }, null, 2));
else console.table(rows);
if (chosen && !values.json) console.log('All the series together choose', chosen.tuning);
