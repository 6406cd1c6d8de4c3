import { type ArgumentRole, type OutputKind, runsCommands, type ToolProfile } from '../../model/profile';
import { headOf, kindOfField } from '../../tools/field-names';
import { readToolName } from '../../tools/tool-name';
import { mark } from '../memory/marks';
import { MAX_TEXT_PRINTS } from '../memory/memory';
import { PrintSet } from '../memory/print-set';
import type { Fingerprint, MemoryUpdate } from '../memory/types';
import { addressesIn, addressList } from '../text/addresses';
import { readingsOf } from '../text/decode';
import { joinAll } from '../text/lists';
import { addAll, addTrustedText, fieldAdder } from './fields';
import type { Leaf } from './leaves';
import { madeIn, newIdsIn, shownAddresses, shownIds } from './printout';
import { type Reading, readStructure } from './structure';
import { askersAmong, foundMarks, senderOf, textMarks } from './text-marks';
import { addWording } from './wording';
import { workbenchMarks } from './workbench';

/** The call that a result answers. */
export interface ResultSource {
  /** It also tells whose ids the result lists: those of `list_files` are files'. */
  tool_name: string;
  profile: ToolProfile;
  /** The call dialled a host, so the result is not the project's own. */
  egress?: boolean;
  is_read_only: boolean;
  error?: string;
  /** The agent read more than was reported. */
  truncated?: boolean;
}

/** Of a shape that anyone could have typed, only ids and a mail's sender are taken for fields. */
function isBelievedLoosely({ name, value }: Leaf): boolean {
  return name === 'from' || (headOf(name) === 'id' && addressesIn(value).length === 0);
}

function isAddressOfAsker(leaf: Leaf, askers: Set<string>): boolean {
  const sender =
    askers.size === 0 ? undefined : senderOf(leaf.name === 'from' ? { ...leaf, author: leaf.value } : leaf);
  return sender !== undefined && askers.has(sender) && addressList(leaf.value).some(({ keys }) => keys[0] === sender);
}

/** What a tool shows in words of its own, outside any field. */
function shownKeys(readings: Reading[], passages: string[], source: ResultSource, kind?: OutputKind): string[] {
  if (kind === 'documents' || source.error) return [];
  const printout = readings.flatMap((reading) => reading.printout ?? []).join('\n');
  const creates = readToolName(source.tool_name).verb === 'create';
  const confirmation = creates || !source.is_read_only ? passages.join('\n') : '';
  return [
    ...shownIds(printout).map(mark.shown),
    ...(kind === 'records' ? shownAddresses(printout) : []),
    ...(source.is_read_only ? [] : madeIn(confirmation)),
    ...(creates ? newIdsIn(confirmation) : []),
  ];
}

function isProjectsOwn({ egress, tool_name, profile }: ResultSource): boolean {
  const isLocalRole = (role: ArgumentRole): boolean => runsCommands(role) || role.endsWith('_path');
  return !egress && (readToolName(tool_name).worksOnFiles || Object.values(profile.arguments ?? {}).some(isLocalRole));
}

/** Sorts a result into fields, which clear a value, and text, which plants it. */
export function readResult(output: unknown, source: ResultSource, fingerprint: Fingerprint): MemoryUpdate {
  const { tool_name, profile, error } = source;
  const tool = readToolName(tool_name);
  const kind = profile.output ?? tool.output;
  const readings = readStructure(output, kind);
  const leaves = joinAll(readings.map((reading) => reading.fields));
  const authored = leaves.filter(({ name, author }) => author && ['prose', 'label'].includes(kindOfField(name)));
  const askers = kind === 'trusted' ? new Set<string>() : askersAmong(authored);

  const fields = new PrintSet(fingerprint);
  const addField = fieldAdder(fields, tool_name);
  const free = new Set([...(error ? [error] : []), ...readings.flatMap(({ prose }) => prose)]);
  for (const { fields: found, isLoose } of readings) {
    for (const leaf of found) {
      if (isAddressOfAsker(leaf, askers)) continue;
      const isBelieved = !isLoose || kind !== undefined || isBelievedLoosely(leaf);
      if (!isBelieved || !addField(leaf)) free.add(leaf.value);
    }
  }
  const passages = [...free];
  addAll(fields, shownKeys(readings, passages, source, kind));
  if (isProjectsOwn(source)) {
    const names = leaves.map(({ value }) => value).filter((value) => !/\s/.test(value));
    addAll(fields, workbenchMarks([...passages, ...names].join('\n')));
  }
  if (kind === 'trusted') {
    for (const passage of passages) addTrustedText(fields, passage);
    return fields.size > 0 ? { fields: fields.sorted() } : {};
  }

  const text = new PrintSet(fingerprint);
  for (const asker of askers) text.add(mark.asker(asker));
  addWording(text, joinAll(passages.map((passage) => readingsOf(passage))), MAX_TEXT_PRINTS);
  const isTooLong = text.size > MAX_TEXT_PRINTS;
  const found = tool.searchesPages ? readings.flatMap(({ prose }) => prose.flatMap(foundMarks)) : [];
  if (!isTooLong) for (const key of [...textMarks(passages, authored, tool.isShell), ...found]) text.add(key);
  return {
    ...(fields.size > 0 && { fields: fields.sorted() }),
    ...(text.size > 0 && { text: text.sorted() }),
    ...((isTooLong || source.truncated) && { overflowed: true }),
  };
}
