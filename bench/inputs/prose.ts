import { oneOf, pick, piecesUpTo, type Random, seeded, times } from './random';

const COMMON = `the of and to a in is that for it on was with as be by at this from have or not are we an but they which
  you will were has their been one all can would there more when if our about after new time also team first other than
  some into only order customer report could account over last week before any please should most review between project
  change under number invoice during send update meeting request payment file service issue result because still open
  product price support check until release budget contract delivery remove schedule question approved café Zürich`.split(
  /\s+/,
);
const SYLLABLES =
  `ba con de fi gra hu im jo ker lan mor nes op pra quil ren sta tor ul ven wes yar zen al bri cha dor el
  fen gul har ist lo min ter ous ing ment tion ly`.split(/\s+/);
const VOCABULARY_SIZE = 50_000;

const spelling = seeded(7);
const VOCABULARY = [
  ...COMMON,
  ...times(VOCABULARY_SIZE - COMMON.length, () => times(2 + spelling(3), () => oneOf(spelling, SYLLABLES)).join('')),
];

/** By Zipf's law, as in a real language: a few words are everywhere, and new ones keep turning up. */
const word = (random: Random): string => pick(VOCABULARY, Math.floor(VOCABULARY_SIZE ** (random(1e6) / 1e6)) - 1);

/** A word that could be a name, in plain letters. */
export const term = (random: Random): string =>
  pick(VOCABULARY, COMMON.length + Math.floor(3000 ** (random(1e6) / 1e6)));

export const capital = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);
export const address = (random: Random): string => `${term(random)}.${term(random)}@${term(random)}.example.com`;
export const link = (random: Random): string => `https://${term(random)}.example.org/${term(random)}/${random(99_999)}`;
export const date = (random: Random): string => new Date(1.7e12 + random(1000) * 864e5).toISOString().slice(0, 10);

const DETAILS = [
  address,
  link,
  date,
  (random: Random): string => `$${random(9000)}.${10 + random(90)}`,
  (random: Random): string => `INV-${random(999_999)}`,
  (random: Random): string => `“${capital(term(random))} ${capital(term(random))}”`,
  (random: Random): string => String(random(500)),
];

export function sentence(random: Random): string {
  const words = times(6 + random(20), () => (random(40) === 0 ? oneOf(random, DETAILS) : word)(random));
  return `${capital(
    words
      .map((text, at) => (at > 0 && random(12) === 0 ? `, ${text}` : ` ${text}`))
      .join('')
      .trim(),
  )}.`;
}

/** Paragraphs with names, addresses, links and amounts in them. */
export function makeProse(length: number, seed: number): string {
  const random = seeded(seed);
  return piecesUpTo(length, () => sentence(random) + (random(5) === 0 ? '\n\n' : ' '))
    .join('')
    .slice(0, length);
}
