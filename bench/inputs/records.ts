import { address, capital, date, link, sentence, term } from './prose';
import { oneOf, piecesUpTo, type Random, seeded, times } from './random';

function listOf(length: number, seed: number, make: (random: Random) => object): object[] {
  const random = seeded(seed);
  return piecesUpTo(length, () => JSON.stringify(make(random))).map((json) => JSON.parse(json) as object);
}

/** What a help desk's API lists: nested records with ids, people and some free text. */
export const makeRecords = (length: number, seed: number): object[] =>
  listOf(length, seed, (random) => ({
    id: `tic_${random(2e9).toString(36)}`,
    status: oneOf(random, ['open', 'pending', 'solved']),
    created: date(random),
    requester: { name: `${capital(term(random))} ${capital(term(random))}`, email: address(random) },
    url: link(random),
    tags: times(random(4), () => term(random)),
    minutes_spent: random(600),
    description: times(1 + random(3), () => sentence(random)).join(' '),
  }));

/** What an agent writes to a spreadsheet: about one value for each 15 bytes. */
export const makeRows = (length: number, seed: number): object[] =>
  listOf(length, seed, (random) => ({
    sku: `${term(random).slice(0, 3).toUpperCase()}-${random(999_999)}`,
    name: `${term(random)} ${term(random)}`,
    count: random(500),
    price: random(99_999) / 100,
    due: date(random),
    paid: random(2) === 0,
  }));
