import { useState } from 'react';

const KEY = 'framechart-studio-theme';

/** A browser that is set to keep nothing throws at any use of its storage, and the theme is not worth a message. */
function withStorage<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

/** Whether the window is dark, and the function that flips that. The browser keeps the user's choice. */
export function useTheme(usual?: 'light' | 'dark'): [isDark: boolean, flip: () => void] {
  const [isDark, setDark] = useState(() => {
    const theme = withStorage((storage) => storage.getItem(KEY)) ?? usual;
    return theme ? theme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches;
  });
  const flip = (): void => {
    withStorage((storage) => storage.setItem(KEY, isDark ? 'light' : 'dark'));
    setDark(!isDark);
  };
  return [isDark, flip];
}
