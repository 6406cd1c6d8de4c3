import { isObject, objectOf, omit, stringOf, writeJson, type Json } from '../json';
import { legacyCall, withId } from './choices';

interface Draft {
  id: string;
  type: string;
  name: string;
  text: string;
  extra: Json;
}

function bodyOf({ type, name, text }: Draft): Json {
  return type === 'custom' ? { custom: { name, input: text } } : { function: { name, arguments: text } };
}

/** Joins the fragments of one choice's calls, however a compatible provider numbers them. */
export class CallFragments {
  private readonly drafts: Draft[] = [];
  private readonly byIndex = new Map<unknown, Draft>();

  get empty(): boolean {
    return this.drafts.length === 0;
  }

  /** Returns the number of characters added. */
  add(fragment: Json): number {
    const body = objectOf(fragment.function ?? fragment.custom);
    const name = stringOf(body.name);
    const draft = this.draftFor(fragment, name);
    const piece = body.arguments ?? body.input;
    const text = isObject(piece) ? writeJson(piece) : stringOf(piece);
    draft.id ||= stringOf(fragment.id);
    draft.type ||= stringOf(fragment.type) || (isObject(fragment.custom) ? 'custom' : '');
    if (name !== draft.name) draft.name += name;
    draft.text += text;
    Object.assign(draft.extra, omit(fragment, 'index', 'id', 'type', 'function', 'custom'));
    return name.length + text.length;
  }

  calls(): Json[] {
    return this.drafts.map((draft) =>
      draft.type === 'legacy'
        ? legacyCall({ name: draft.name, arguments: draft.text })
        : withId({ ...draft.extra, id: draft.id, type: draft.type || 'function', ...bodyOf(draft) }),
    );
  }

  private draftFor({ index = null, id }: Json, name: string): Draft {
    const known = index === null ? this.drafts.at(-1) : this.byIndex.get(index);
    // Providers that omit the index, or always send 0, start the next call by naming it under a new id.
    const startsAnother = known?.name && name && (id ? known.id && id !== known.id : index === null && known.text);
    if (known && !startsAnother) return known;
    const draft: Draft = { id: '', type: '', name: '', text: '', extra: {} };
    this.drafts.push(draft);
    this.byIndex.set(index, draft);
    return draft;
  }
}
