import type { Json } from './json';
import { openingOf, opensProse } from './typed-answer';

/** One block of a streamed message, or one item of a streamed response. */
export interface Part {
  value: Json;
  /** Its position in what the client receives, once it has begun there. */
  index?: number;
  /** Events kept back until the calls have been judged. */
  waiting: Json[];
  closed: boolean;
  abandoned?: boolean;
  /** The first character of its words that is not a space. */
  opening?: string;
}

/** Decides which parts of a stream go out at once, and numbers them without gaps. A call waits for its verdict, and what follows it keeps its place. */
export class PartOrder {
  readonly parts: Part[] = [];
  private readonly bySource = new Map<unknown, Part>();
  private firstWaiting: Part | undefined;

  /** `sent` counts the parts that the client has from earlier turns of the same reply. */
  constructor(public sent = 0) {}

  /** Calls wait, and so does the text of a typed answer. */
  open(sourceIndex: unknown, value: Json, waits: boolean): Part {
    const part: Part = { value, waiting: [], closed: false };
    if (waits) this.firstWaiting ??= part;
    if (!this.firstWaiting) part.index = this.nextIndex();
    this.parts.push(part);
    this.bySource.set(sourceIndex, part);
    return part;
  }

  /** Takes an event of a part that is no call, and gives those that may go out. Text that opens as JSON waits no longer. */
  pass(part: Part, event: Json, words: string): Json[] {
    part.waiting.push(event);
    part.opening = openingOf(part.opening, words);
    if (part === this.firstWaiting && part === this.parts.at(-1) && part.opening && !opensProse(part.opening)) {
      this.firstWaiting = undefined;
      part.index = this.nextIndex();
    }
    return part.index === undefined ? [] : part.waiting.splice(0);
  }

  /** The provider has taken the part back, so the next one gets its place. */
  abandon(part: Part): void {
    if (part.abandoned) return;
    part.abandoned = true;
    if (part.index !== undefined) this.sent--;
    else if (part === this.firstWaiting && part === this.parts.at(-1)) this.firstWaiting = undefined;
  }

  find(sourceIndex: unknown): Part | undefined {
    return this.bySource.get(sourceIndex);
  }

  nextIndex(): number {
    return this.sent++;
  }
}
