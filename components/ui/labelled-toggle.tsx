import { type ReactNode, useId } from 'react';

export interface ToggleText {
  label?: ReactNode;
  hint?: ReactNode;
}

interface LabelledToggleProps extends ToggleText {
  children: (control: { id?: string; 'aria-describedby'?: string }) => ReactNode;
}

export function LabelledToggle({ label, hint, children }: LabelledToggleProps): ReactNode {
  const id = useId();
  if (!label) return children({});
  const hintId = hint ? `${id}-hint` : undefined;
  return (
    <div className="flex items-start gap-2">
      <span className="flex h-5 items-center">{children({ id, 'aria-describedby': hintId })}</span>
      <div className="min-w-0">
        <label htmlFor={id} className="cursor-pointer">
          {label}
        </label>
        {hint && (
          <p id={hintId} className="text-xs text-fg-muted">
            {hint}
          </p>
        )}
      </div>
    </div>
  );
}
