import { writeJson } from '@/lib/server/platform/exact-json';
import { ArgumentText } from '../../argument-text';
import { isObject, objectOf, parseObject, stringOf, type Json } from '../../json';
import { isCall, legacyCall, withId } from './choices';

interface Draft {
  id: string;
  type: string;
  name: string;
  text: ArgumentText;
  extra: Json;
}

type Piece = Pick<Draft, 'id' | 'name'> & { text: string };

function callOf({ id, type, name, text, extra }: Draft, endedCleanly: boolean): Json {
  if (type === 'custom') return withId({ id, type, custom: { name, input: text.joined }, ...extra });
  const body = { name, arguments: text.read(endedCleanly) };
  return type === 'legacy' ? legacyCall(body) : withId({ id, type: type || 'function', function: body, ...extra });
}

/** Some providers give every call the same index or none, and others repeat the name, or invent an id, on every fragment. */
function startsAnother(known: Draft, { id, name, text }: Piece, indexed: boolean): boolean {
  if (!known.name || !name) return false;
  const newId = id !== '' && known.id !== '' && id !== known.id;
  // A name can come in pieces too, but only ahead of the arguments.
  if (name !== known.name) return newId || known.text.joined !== '';
  if (known.type === 'custom' || (id && !newId) || !(known.text.joined || text)) return newId;
  const opens = text ? text.trimStart().startsWith('{') : newId || !indexed;
  return opens && parseObject(known.text.joined) !== undefined;
}

/** Joins the fragments of one choice's calls, however a compatible provider numbers them. */
export class CallFragments {
  private readonly drafts: Draft[] = [];
  private readonly byIndex = new Map<unknown, Draft>();
  private readonly byId = new Map<string, Draft>();

  get empty(): boolean {
    return this.drafts.length === 0;
  }

  /** Returns the number of characters added. */
  add(fragment: Json): number {
    const body = objectOf(fragment.function ?? fragment.custom);
    const name = stringOf(body.name);
    const piece = body.arguments ?? body.input;
    const text = isObject(piece) ? writeJson(piece) : stringOf(piece);
    const id = stringOf(fragment.id);
    const draft = this.draftFor(fragment.index ?? null, { id, name, text });
    if (!draft) return 0;
    draft.id ||= id;
    draft.type ||= stringOf(fragment.type) || (isObject(fragment.custom) ? 'custom' : '');
    if (name !== draft.name) draft.name += name;
    draft.text.add(text);
    const { index: _index, id: _id, type: _type, function: _function, custom: _custom, ...extra } = fragment;
    Object.assign(draft.extra, extra);
    return name.length + text.length;
  }

  calls(endedCleanly: boolean): Json[] {
    return this.drafts.map((draft) => callOf(draft, endedCleanly)).filter(isCall);
  }

  /** Undefined for a blank fragment that belongs to no call. */
  private draftFor(index: unknown, piece: Piece): Draft | undefined {
    const { id, name, text } = piece;
    const idKey = id && `${String(index)} ${id}`;
    let draft = this.byId.get(idKey) ?? (index === null ? this.drafts.at(-1) : this.byIndex.get(index));
    if (!draft && !id && !name && !text) return undefined;
    if (!draft || startsAnother(draft, piece, index !== null)) {
      draft = { id: '', type: '', name: '', text: new ArgumentText(), extra: {} };
      this.drafts.push(draft);
      this.byIndex.set(index, draft);
    }
    if (idKey) this.byId.set(idKey, draft);
    return draft;
  }
}
