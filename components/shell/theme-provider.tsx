'use client';

import { createContext, type ReactNode, use, useState } from 'react';
import { setPreferenceCookie } from '@/lib/client/cookie';
import { type Theme, THEME_COOKIE } from '@/lib/client/theme';

interface ThemeChoice {
  theme: Theme;
  setTheme: (theme: Theme) => void;
}

const ThemeContext = createContext<ThemeChoice>({ theme: 'system', setTheme: () => undefined });

export function ThemeProvider({ initial, children }: { initial: Theme; children: ReactNode }): ReactNode {
  const [theme, rememberTheme] = useState(initial);
  function setTheme(chosen: Theme): void {
    rememberTheme(chosen);
    setPreferenceCookie(THEME_COOKIE, chosen);
    document.documentElement.dataset.theme = chosen;
  }
  return <ThemeContext value={{ theme, setTheme }}>{children}</ThemeContext>;
}

export function useTheme(): ThemeChoice {
  return use(ThemeContext);
}
