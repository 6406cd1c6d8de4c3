import type { CompiledRule } from './compile-rule';

/** Rules in their order, from which a call takes only those that its arguments have not ruled out. */
export class RuleList {
  private readonly unconditional: CompiledRule[];
  /** Positions, by the id of the matcher. Rules without one are under `undefined`. */
  private readonly places = new Map<string | undefined, number[]>();

  constructor(readonly all: CompiledRule[]) {
    this.unconditional = all.filter(({ matcher }) => !matcher);
    for (const [place, { matcher }] of all.entries()) {
      const known = this.places.get(matcher?.id);
      if (known) known.push(place);
      else this.places.set(matcher?.id, [place]);
    }
  }

  inPlay(hits: string[] | undefined): CompiledRule[] {
    if (!hits) return this.unconditional;
    const places = [...(this.places.get(undefined) ?? [])];
    for (const id of hits) places.push(...(this.places.get(id) ?? []));
    return places.sort((a, b) => a - b).map((place) => this.all[place] as CompiledRule);
  }
}
