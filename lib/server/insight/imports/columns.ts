import { IMPORT_FIELDS, type ImportField, type ImportOptions, NO_COLUMN } from '@/lib/contracts/imports';
import { redactText } from '@/lib/engine/redaction/redact';
import { badFile, badLine, quoted } from './line-error';

/** Each field's headers, best first, once their case, spaces and punctuation are gone. */
const SPELLINGS: Record<ImportField, string[]> = {
  at: ['at', 'timestamp', 'datetime', 'time', 'ts', 'createdat', 'starttime', 'startedat', 'starttimeunixnano'],
  date: ['date', 'startdate'],
  tool_name: ['toolname', 'tool', 'toolid', 'functionname', 'spanname', 'name'],
  key_name: ['keyname', 'key'],
  run_id: ['runid', 'run', 'traceid'],
  conversation_id: ['conversationid', 'conversation', 'sessionid', 'threadid'],
  arguments: ['arguments', 'args', 'input', 'inputs'],
  output: ['output', 'outputs'],
  destination: ['destination'],
  cost_usd: ['costusd', 'cost', 'totalcostusd', 'totalcost'],
};

/** As in `Timestamp (UTC)` or `time_utc`. */
const TIME_NOTE = /[([]([^()[\]]{1,40})[)\]]["\s]*$|(utc|gmt)["\s]*$/i;
const NAMES_NO_ZONE = /local|epoch|unix|iso|rfc|^(?:[mnuµ]?s|\w*sec\w*|[dmyhs\W]+)$/i;

const MAX_LISTED = { ignored: 50, names: 200 };
const NAME_LENGTH = 80;

/** How to read the records under one header. */
export interface Layout {
  /** The field that each column stands for, if any. */
  fields: (ImportField | undefined)[];
  /** What the header says of the times' zone. */
  zone?: string;
}

const squash = (name: string): string => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
const shown = (name: string): string => redactText(name.slice(0, NAME_LENGTH).toWellFormed(), ['secrets']);

/** Matches one file's columns to fields, and keeps account of what it met. */
export class Columns {
  readonly names = new Set<string>();
  readonly ignored = new Set<string>();
  readonly mapping: Partial<Record<ImportField, string>> = {};

  constructor(private readonly options: ImportOptions = {}) {}

  fieldsOf(headers: string[]): Layout['fields'] {
    const names = headers.map(squash);
    const timeNames = headers.map((name) => squash(name.replace(TIME_NOTE, '')));
    const fields: Layout['fields'] = names.map((name) =>
      IMPORT_FIELDS.find((field) => name !== '' && name === squash(this.chosen(field) ?? '')),
    );
    for (const field of IMPORT_FIELDS.filter((each) => this.chosen(each) === undefined)) {
      const free = (field === 'at' || field === 'date' ? timeNames : names).map((name, at) => !fields[at] && name);
      const best = SPELLINGS[field].find((spelling) => free.includes(spelling));
      // `Time (UTC)` beside `Time (local)` is one moment twice, and no doubled column.
      const namesakes = [...free.keys()].filter((at) => free[at] === best);
      const taken = namesakes.find((at) => /utc|gmt/.test(names[at] ?? '')) ?? namesakes[0];
      for (const at of namesakes) if (names[at] === names[taken ?? at]) fields[at] = field;
    }
    return fields;
  }

  /** Takes a CSV header or the names in a JSON line. */
  read(line: number, headers: string[]): Layout {
    const fields = this.fieldsOf(headers);
    for (const [index, name] of headers.entries()) {
      const field = fields[index];
      if (field) this.mapping[field] ??= shown(name);
      else if (name && this.ignored.size < MAX_LISTED.ignored) this.ignored.add(shown(name));
      if (name && this.names.size < MAX_LISTED.names) this.names.add(shown(name));
    }
    const twice = fields.find((field, index) => field !== undefined && fields.indexOf(field) !== index);
    if (twice) throw badLine(line, `has two columns for ${twice}; remove one`);
    const notes = (['at', 'date'] as const).map((field) => TIME_NOTE.exec(headers[fields.indexOf(field)] ?? ''));
    const zone = notes
      .map((note) => (note?.[1] ?? note?.[2])?.trim())
      .find((note) => note && !NAMES_NO_ZONE.test(note));
    return { fields, zone };
  }

  /** A line of JSON may leave out any field, so this is known only once lines have been read. */
  assertChosenExist(): void {
    for (const field of IMPORT_FIELDS) {
      const chosen = this.chosen(field) ?? NO_COLUMN;
      if (chosen !== NO_COLUMN && !this.mapping[field])
        throw badFile(`has no column ${quoted(chosen)} left for ${field}_column`);
    }
  }

  private chosen(field: ImportField): string | undefined {
    return this.options[`${field}_column`];
  }
}
