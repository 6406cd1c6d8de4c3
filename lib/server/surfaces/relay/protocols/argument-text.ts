import { parseObject } from './json';

/** A call's arguments as they stream in. Some providers send all of them so far, in place of the next piece. */
export class ArgumentText {
  joined = '';
  private restated = '';

  add(piece: string): void {
    this.joined += piece;
    this.restated = piece.startsWith(this.restated) ? piece : this.restated + piece;
  }

  /** A nested object can look like a restatement, so the pieces are read as one only if they are all in and make no sense joined. */
  read(endedCleanly: boolean): string {
    const { joined, restated } = this;
    const isRestated = endedCleanly && restated.length < joined.length && !parseObject(joined) && parseObject(restated);
    return isRestated ? restated : joined;
  }
}
