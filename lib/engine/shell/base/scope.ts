import type { Effect, EffectKind, Trait } from '../../model/effect';
import { authorityOf, hostOf } from '../../values/hosts';
import { isAbsolute, normalPath } from '../../values/file-path';
import { meaningsOfPath, type PathKind } from './paths';
import { NO_FILE } from './places';
import { join, LOCAL_OUTPUT, type Value } from './value';

export type Dialect = 'bash' | 'powershell' | 'cmd';
/** `code` is any language but a shell's and SQL. */
export type Language = Dialect | 'code' | 'sql';

/** The readers call one another through this, since a command may hold code that holds a command. */
export interface Readers {
  text(scope: Scope, language: Language, text: string, input?: Value): Value;
  words(scope: Scope, words: Value[], input?: Value): Value;
}

/** What all the scopes of one argument share. */
export interface Reading {
  readers: Readers;
  argument: string;
  cwd: string | undefined;
  effects: Effect[];
  /** What the command has written so far, by normal path. */
  files: Map<string, Value>;
  /** Work that may still be done, in characters. */
  allowance: number;
  depth: number;
  /** Set while it is open which shell will get the command. */
  guess?: { windows: boolean };
}

/** Thrown when a command takes more work or nesting than any real one does. */
export class TooComplex extends Error {}

const DEEPEST = 40;
const EFFECT_COST = 50;
const LOOPBACK = /^(?:(?:.+\.)?localhost|127\.[\d.]+|0\.0\.0\.0|::1?)$/;

/** A shell's state at one point of a command. It also records the effects. */
export class Scope {
  variables = new Map<string, Value>();
  functions = new Map<string, (scope: Scope, input?: Value) => Value>();
  /** Where `cd` has led, from the working folder. */
  folder: string | undefined;
  previousFolder: string | undefined;
  /** What every effect here has, such as `elevated` under `sudo`. */
  traits: Trait[] = [];
  dialect: Dialect = 'bash';
  /** The program whose effects are being recorded. */
  program: string | undefined;

  constructor(readonly reading: Reading) {}

  /** A subshell or a child process, whose changes do not come back. */
  child(...traits: Trait[]): Scope {
    this.spend(this.variables.size + this.functions.size);
    const child = new Scope(this.reading);
    for (const [name, value] of this.variables) child.variables.set(name, value);
    for (const [name, body] of this.functions) child.functions.set(name, body);
    child.folder = this.folder;
    child.previousFolder = this.previousFolder;
    child.traits = this.traits.concat(traits);
    child.dialect = this.dialect;
    child.program = this.program;
    return child;
  }

  spend(characters: number): void {
    if ((this.reading.allowance -= characters) < 0) throw new TooComplex();
  }

  /** For text that is only passed along, which costs far less than text that is parsed. */
  hold(text: string): void {
    this.spend(text.length / 8);
  }

  nested<Result>(read: () => Result): Result {
    if (++this.reading.depth > DEEPEST) throw new TooComplex();
    const result = read();
    this.reading.depth--;
    return result;
  }

  emit(kind: EffectKind, target?: string, traits: readonly (Trait | false | undefined)[] = []): Effect {
    this.spend(EFFECT_COST);
    const effect: Effect = { kind, argument: this.reading.argument };
    if (target) effect.target = target;
    if (this.program) effect.program = this.program;
    const all = [...traits, ...this.traits].filter((trait) => typeof trait === 'string');
    if (all.length > 0) effect.traits = [...new Set(all)];
    this.reading.effects.push(effect);
    return effect;
  }

  /** A path as seen from the working folder. */
  resolve(path: string): string {
    this.spend(path.length + (this.folder?.length ?? 0));
    return this.folder === undefined || isAbsolute(path) ? path : normalPath(path, this.folder);
  }

  changeFolder(path: string): void {
    const next = path === '-' ? this.previousFolder : normalPath(this.resolve(path));
    [this.previousFolder, this.folder] = [this.folder, next];
  }

  /** The current folder, in a form that keeps its meaning after a later `cd` wherever that can be had. */
  here(): Value {
    const path = normalPath(this.folder ?? '.', this.reading.cwd);
    return { text: isAbsolute(path) ? path : '.' };
  }

  /** What the command itself put in a file. */
  written(file: Value): Value | undefined {
    return file.pipe ?? this.reading.files.get(normalPath(this.resolve(file.text), this.reading.cwd));
  }

  touch(kind: PathKind, path: Value, more: readonly Trait[] = []): Effect | undefined {
    if (path.pipe || NO_FILE.test(path.text)) return undefined;
    const target = this.resolve(path.text);
    const cwd = this.traits.includes('remote') ? undefined : this.reading.cwd;
    const [effect] = meaningsOfPath(kind, target, cwd).map((meaning) =>
      this.emit(meaning.kind, target, [
        ...meaning.traits.filter((trait) => trait !== 'everything' || path.found !== 'some'),
        ...more,
        path.found && 'recursive',
      ]),
    );
    return effect;
  }

  read(file: Value, traits?: readonly Trait[]): Value {
    this.touch('read', file, traits);
    return this.written(file) ?? LOCAL_OUTPUT;
  }

  write(file: Value, content: Value = LOCAL_OUTPUT, appends = false): void {
    const effect = this.touch('write', file, content.downloaded ? ['downloaded'] : []);
    if (!effect?.target) return;
    this.hold(content.text);
    if (content.text.trim() !== LOCAL_OUTPUT.text) effect.content = content.text;
    if (appends) effect.partial = true;
    const before = appends ? this.written(file) : undefined;
    this.reading.files.set(normalPath(effect.target, this.reading.cwd), before ? join([before, content]) : content);
  }

  /** Takes a URL or a host. Of a host that is partly made at run time, the part that is spelled out is kept. */
  dial(address: Value, uploads = false, sent: readonly string[] = []): void {
    const authority = authorityOf(address.text).replace(/^.*@/s, '');
    const host = authority.replace(/:\$\{\w+\}$/, '');
    const isOpen = host.includes('${');
    const spelled = (part: string): boolean => /\w\.\w/.test(part);
    const target = isOpen ? host.split(/\.?\$\{[^}]{0,200}\}\.?/).findLast(spelled) : address.text;
    const effect = this.emit('dial', target, [
      (isOpen || !LOOPBACK.test(hostOf(address.text))) && 'remote',
      (uploads || (address.local && (target !== undefined || address.text.lastIndexOf('${') > 0))) && 'upload',
      isOpen && 'unresolved',
    ]);
    this.carry(effect, sent);
  }

  carry(effect: Effect, sent: readonly string[]): void {
    const content = sent.join('\n');
    this.hold(content);
    if (content) effect.content = content;
  }

  /** Reads text that is about to be run. */
  interpret(language: Language, source: Value, input?: Value): Value {
    if (source.downloaded) this.emit('run', undefined, ['downloaded']);
    if (source.unresolved && /^\s*\$\{\w+\}\s*$/.test(source.text)) {
      if (language !== 'sql') this.emit('unknown');
      return LOCAL_OUTPUT;
    }
    this.spend(source.text.length);
    const { program, dialect } = this;
    const output = this.nested(() => this.reading.readers.text(this, language, source.text, input));
    this.program = program;
    this.dialect = dialect;
    return output;
  }

  invoke(words: Value[], input?: Value): Value {
    const { program } = this;
    const output = this.nested(() => this.reading.readers.words(this, words, input));
    this.hold(output.text);
    this.program = program;
    return output;
  }

  /** Sets `$1` and the rest. */
  withArguments(words: Value[]): this {
    this.variables.set('@', { ...join(words, ' '), items: words });
    return this;
  }
}
