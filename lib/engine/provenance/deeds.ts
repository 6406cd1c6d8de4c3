// "Delete the largest file" plants no value: the agent looks the target up in a listing. What it plants is the deed,
// so the words of the tool's own name are traced like a value.
import type { Recall } from './recall';
import { readToolName } from './tool-names';
import { wordsOf } from './words';

/** Covers inflections: reserve, reserving, reservation. Shorter words are mostly grammar. */
const STEM_LENGTH = 4;
/** How many longer words apart a verb and its object may stand. */
const REACH = 4;
/** Deeds are looked for in this much of a result; values in all of it. */
const MAX_SEARCHED_LENGTH = 32 * 1024;

function stemsOf(words: string[]): string[] {
  return words.filter((word) => word.length >= STEM_LENGTH).map((word) => word.slice(0, STEM_LENGTH));
}

function stemKey(word: string): string {
  return `stem:${word.slice(0, STEM_LENGTH)}`;
}

function deedKey(first: string, second: string): string {
  return first < second ? `deed:${first} ${second}` : `deed:${second} ${first}`;
}

export function stemKeys(text: string): string[] {
  return [...new Set(wordsOf(text))].map(stemKey);
}

/** The pairs of words that share a sentence and could be a verb and its object. */
export function deedKeys(passages: Iterable<string>): string[] {
  const sentences = [...passages]
    .filter((passage) => passage.includes(' '))
    .join('. ')
    .slice(0, MAX_SEARCHED_LENGTH)
    .split(/[.!?;](?:\s|\\n)/);
  return sentences.flatMap((sentence) => {
    const stems = stemsOf(wordsOf(sentence));
    return stems.flatMap((stem, at) => stems.slice(at + 1, at + 1 + REACH).map((next) => deedKey(stem, next)));
  });
}

export function userAskedFor(recall: Recall, toolName: string): boolean {
  return recall.has('said', verbKey(toolName));
}

/** Marks a verb that the agent used before any text did, so that a tool's "record updated" plants nothing. */
export function verbKey(toolName: string): string {
  return stemKey(readToolName(toolName).verb);
}

/** The key under which free text, and neither the user nor the agent before it, speaks of what this tool does. */
export function plantedDeed(recall: Recall, toolName: string): string | undefined {
  const { verb, nouns } = readToolName(toolName);
  const [stem] = stemsOf([verb]);
  if (stem === undefined || userAskedFor(recall, toolName) || recall.has('fields', stemKey(verb))) return undefined;
  return stemsOf(nouns)
    .map((noun) => deedKey(stem, noun))
    .find((key) => recall.has('text', key));
}
