import type { GuardOptions } from '../guard.js';

/** The framework names each tool and cancels each call. */
export interface AdapterOptions extends Omit<GuardOptions, 'name' | 'signal'> {
  /** Whether the model gets `sluice_reply`, with which it answers an approver; by default, if there is no `onQuestion`. */
  replyTool?: boolean;
}

export function forCall(
  options: AdapterOptions,
  name: string,
  call_id?: string,
  signal?: AbortSignal,
): GuardOptions & { name: string } {
  return { ...options, name, signal, context: { ...options.context, call_id } };
}

/** Returns a function that tells the run each of the user's messages once. Without a run there is nobody to tell. */
export function messageFeed({ sluice }: AdapterOptions): (contents: unknown[]) => Promise<void> {
  const told = new Map<string, Promise<void>>();
  return async (contents) => {
    if (!sluice?.context.run_id) return;
    const texts = contents.flat().map((part) => (typeof part === 'string' ? part : (part as { text?: string }).text));
    await Promise.all(
      texts.map((text) => {
        if (!text) return undefined;
        const telling =
          told.get(text) ??
          sluice.message('user', text).catch((error: unknown) => {
            told.delete(text);
            throw error;
          });
        told.set(text, telling);
        return telling;
      }),
    );
  };
}
