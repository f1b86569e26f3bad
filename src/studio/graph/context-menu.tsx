import { type ReactNode, useEffect, useRef } from 'react';
import { arrowStep, Button } from '../fields.js';
import type { Command } from './commands.js';

/** A menu at a point of the window. It closes when a command is run, on Escape, and when the focus leaves it. */
export function ContextMenu({
  x,
  y,
  commands,
  close,
}: {
  x: number;
  y: number;
  commands: readonly Command[];
  close(): void;
}): ReactNode {
  const menu = useRef<HTMLDivElement>(null);
  useEffect(() => menu.current?.querySelector('button')?.focus(), []);
  const onKeyDown = (event: React.KeyboardEvent): void => {
    event.stopPropagation();
    if (event.key === 'Escape') close();
    const items = [...event.currentTarget.querySelectorAll('button')];
    items.at((items.indexOf(event.target as HTMLButtonElement) + (arrowStep(event)?.[1] ?? 0)) % items.length)?.focus();
  };
  const style = { left: Math.min(x, innerWidth - 250), top: Math.min(y, innerHeight - 28 * commands.length - 16) };
  return (
    <div
      ref={menu}
      role="menu"
      className="studio-menu"
      style={style}
      onKeyDown={onKeyDown}
      onBlur={({ relatedTarget }) => menu.current?.contains(relatedTarget) || close()}
    >
      {commands.map(({ name, key, run }) => (
        <Button
          key={name}
          role="menuitem"
          onPointerDown={(event) => event.preventDefault()}
          onClick={() => {
            close();
            run();
          }}
        >
          {name} <kbd>{key}</kbd>
        </Button>
      ))}
    </div>
  );
}
