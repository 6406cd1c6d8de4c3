// A client parses a typed answer as JSON. Words ahead of a call would spoil the answer of a later turn, so they wait.
import { type Json, objectOf, stringOf } from './json';

/** Whether a request has both tools and a `format` such as `{ type: 'json_schema' }`. */
export const isTyped = (tools: unknown, format: unknown): boolean =>
  Boolean(tools) && stringOf(objectOf(format).type).startsWith('json');

/** The first character of a text that is not a space, given what is known of it and its next piece. */
export const openingOf = (known: string | undefined, piece: string): string => known || piece.trimStart().charAt(0);

export const opensProse = (opening: string): boolean => !'{['.includes(opening);

/** As much of a `format` as `isTyped` reads. */
export const typeOf = (format: unknown): Json => ({ type: stringOf(objectOf(format).type).slice(0, 20) });
