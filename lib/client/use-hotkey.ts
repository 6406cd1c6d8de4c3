import { useEffect, useEffectEvent } from 'react';

const TYPING_OR_OVERLAY = 'input, textarea, select, [contenteditable], [role=dialog], [role=alertdialog], [role=menu]';

/** A bare key such as `j`, ignored while typing or in a dialog, or `mod+k`, which works anywhere. */
export function useHotkey(hotkey: string, action: () => void): void {
  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const modified = event.metaKey || event.ctrlKey;
    if (event.altKey || event.defaultPrevented || hotkey !== `${modified ? 'mod+' : ''}${event.key}`) return;
    if (!modified && event.target instanceof Element && event.target.closest(TYPING_OR_OVERLAY)) return;
    event.preventDefault();
    action();
  });
  useEffect(() => {
    document.addEventListener('keydown', onKeyDown);
    return () => document.removeEventListener('keydown', onKeyDown);
  }, []);
}
