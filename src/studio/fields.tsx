// The form controls that the panels share.
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { tidyName } from '../controller/edits/index.js';

interface FieldProps<T> {
  label: string;
  /** Leaves the label to screen readers, for a control in a row. */
  bare?: boolean;
  hint?: string;
  value: T;
  onChange(value: T): unknown;
}

function Labelled({
  label,
  bare,
  hint,
  children,
}: Omit<FieldProps<never>, 'value' | 'onChange'> & { children: ReactNode }): ReactNode {
  if (bare) return children;
  return (
    <div className="studio-field" title={hint}>
      <span>{label}</span>
      {children}
    </div>
  );
}

/** Text that is taken on Enter or on leaving, so that a word is one edit. Escape gives up. */
export function TextField({
  value,
  onChange,
  placeholder,
  numeric,
  ...rest
}: FieldProps<string> & { placeholder?: string; numeric?: boolean }): ReactNode {
  const [typed, setTyped] = useState<string>();
  const commit = (): void => {
    setTyped(undefined);
    if (typed !== undefined && typed !== value) onChange(typed);
  };
  return (
    <Labelled {...rest}>
      <input
        type="text"
        aria-label={rest.label}
        className={numeric ? 'studio-number' : undefined}
        inputMode={numeric ? 'decimal' : undefined}
        placeholder={placeholder}
        spellCheck={false}
        data-typing={typed !== undefined || undefined}
        value={typed ?? value}
        onChange={({ target }) => setTyped(target.value)}
        onBlur={commit}
        onKeyDown={(event) => {
          if (event.nativeEvent.isComposing) return;
          if (event.key === 'Enter') commit();
          if (event.key !== 'Escape' || typed === undefined) return;
          setTyped(undefined);
          event.stopPropagation();
        }}
      />
    </Labelled>
  );
}

/** A name, which loses the spaces that nobody could see. */
export function NameField({ onChange, ...rest }: FieldProps<string> & { placeholder?: string }): ReactNode {
  return <TextField {...rest} onChange={(typed) => onChange(tidyName(typed))} />;
}

/** A number as a person would type it. Unity's 32-bit floats would otherwise fill the field with noise. */
export function rounded(value: number, digits = 6): number {
  return Number.isInteger(value) ? value : Number(value.toPrecision(digits));
}

/** A number, or none if the field is emptied. What is not a number is refused, aloud. */
export function NumberField({
  value,
  onChange,
  usual,
  ...rest
}: FieldProps<number | undefined> & { usual?: number | string }): ReactNode {
  const [refused, setRefused] = useState(false);
  const take = (text: string): void => {
    const number = text.trim() === '' ? undefined : Number(text.replace(/^(\s*-?\d*),(\d{1,2}\s*)$/, '$1.$2'));
    const isBad = number !== undefined && !Number.isFinite(number);
    setRefused(isBad);
    if (!isBad) onChange(number);
  };
  return (
    <>
      <TextField
        {...rest}
        numeric
        placeholder={usual?.toString()}
        value={value === undefined ? '' : `${rounded(value)}`}
        onChange={take}
      />
      {refused && (
        <small role="alert" className="studio-bad">
          Type a number, such as 0.5.
        </small>
      )}
    </>
  );
}

/** A checkbox. */
export function CheckField({ label, hint, value, onChange }: FieldProps<boolean>): ReactNode {
  return (
    <label className="studio-check" title={hint}>
      <input type="checkbox" checked={value} onChange={({ target }) => onChange(target.checked)} />
      <span>{label}</span>
    </label>
  );
}

/** A menu of values of any type, each with its text. A long one is filled only once it is reached. */
export function Menu<T>({
  value,
  onChange,
  options,
  ...rest
}: FieldProps<T> & { options: readonly (readonly [T, string])[] }): ReactNode {
  const [reached, setReached] = useState(false);
  const chosen = options.findIndex(([each]) => each === value);
  const fill = (): void => setReached(true);
  return (
    <Labelled {...rest}>
      <select
        aria-label={rest.label}
        value={chosen}
        onFocus={fill}
        onPointerEnter={fill}
        onChange={({ target }) => onChange(options[Number(target.value)][0])}
      >
        {chosen < 0 && <option value={-1}>{String(value ?? '')}</option>}
        {[...options.keys()]
          .filter((at) => reached || options.length < 100 || at === chosen)
          .map((at) => (
            <option key={at} value={at}>
              {options[at][1]}
            </option>
          ))}
      </select>
    </Labelled>
  );
}

/** Options whose texts are their values. */
export function named<T extends string>(names: readonly T[]): [T, string][] {
  return names.map((name) => [name, name]);
}

/** A button. One whose face is a sign has a `label` too. */
export function Button({ label, ...rest }: React.ComponentProps<'button'> & { label?: string }): ReactNode {
  return <button type="button" aria-label={label} title={label} {...rest} />;
}

/** The buttons that move an item up and down its list, and remove it. */
export function RowButtons({
  what,
  index,
  count,
  move,
  remove,
}: {
  what: string;
  index: number;
  count: number;
  move?(to: number): void;
  remove(): void;
}): ReactNode {
  return (
    <span className="studio-row-buttons">
      {move && (
        <Button label={`Move ${what} up`} disabled={index === 0} onClick={() => move(index - 1)}>
          ↑
        </Button>
      )}
      {move && (
        <Button label={`Move ${what} down`} disabled={index === count - 1} onClick={() => move(index + 1)}>
          ↓
        </Button>
      )}
      <Button label={`Remove ${what}`} onClick={remove}>
        ×
      </Button>
    </span>
  );
}

/** Draws each item of a list whose items have no identity but their place. */
export function each<T>(items: readonly T[] | undefined, draw: (item: T, index: number) => ReactNode): ReactNode {
  return items?.map(draw);
}

/** A box over the window, which holds the focus until it closes. */
export function Dialog({
  title,
  onClose,
  children,
}: {
  title: string;
  onClose(): void;
  children: ReactNode;
}): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    dialog.current?.showModal();
    return () => opener?.focus();
  }, []);
  return (
    <dialog ref={dialog} aria-label={title} onClose={onClose}>
      <h2>{title}</h2>
      {children}
    </dialog>
  );
}

/** Follows a drag from the press that starts it. Each call has the pointer's place in `area`, from 0 to 1, and one `gesture`. */
export function followDrag(
  press: React.PointerEvent,
  area: Element,
  move: (x: number, y: number, gesture: object) => void,
  atOnce = false,
): void {
  if (press.button !== 0) return;
  press.stopPropagation();
  const gesture = new AbortController();
  const tell = ({ clientX, clientY }: { clientX: number; clientY: number }): void => {
    const { left, top, width, height } = area.getBoundingClientRect();
    const within = (value: number): number => Math.max(0, Math.min(1, value));
    move(within((clientX - left) / width), within((clientY - top) / height), gesture);
  };
  addEventListener('pointermove', tell, { signal: gesture.signal });
  for (const end of ['pointerup', 'pointercancel'])
    addEventListener(end, () => gesture.abort(), { signal: gesture.signal });
  if (atOnce) tell(press);
}

/** The step that an arrow key asks for, with y downward. */
export function arrowStep({ key }: { key: string }): readonly [x: number, y: number] | undefined {
  return ({ ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] } as const)[key];
}
