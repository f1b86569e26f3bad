import type { Animator, Condition, Controller, Layer } from 'framechart/three';
import { button, element } from '../element.js';
import { eachPart, type Fitting } from '../../studio/work/fitting.js';

/** What the user has set, by control, so that it outlives an Animator that is started again. */
export type Settings = Map<string, number | boolean>;

/** A slider for each number and layer weight, a toggle for each bool, a button for each trigger, and a menu of states. */
export function parameterControls({ controller, animator }: Fitting, settings: Settings): HTMLElement[] {
  const marks = marksOf(controller);
  const sliders: HTMLElement[] = [];
  const buttons: HTMLElement[] = [];
  const setting = <T extends number | boolean>(
    key: string,
    start: T,
    apply: (value: T) => void,
  ): [T, (value: T) => void] => {
    const kept = settings.get(key) as T | undefined;
    if (kept !== undefined) apply(kept);
    const set = (value: T): void => {
      settings.set(key, value);
      apply(value);
    };
    return [kept ?? start, set];
  };

  for (const [name, parameter] of Object.entries(controller.parameters ?? {})) {
    const key = `${parameter.type} ${name}`;
    if (parameter.type === 'trigger') {
      buttons.push(button(name, () => animator.setTrigger(name), { title: `Trigger: ${name}` }));
    } else if (parameter.type === 'bool') {
      const [on, set] = setting(key, parameter.default ?? false, (value) => animator.setBool(name, value));
      const flip = (): void => {
        toggle.ariaPressed = String(toggle.ariaPressed !== 'true');
        set(toggle.ariaPressed === 'true');
      };
      const toggle = button(name, flip, { class: 'studio-toggle', 'aria-pressed': String(on), title: `Bool: ${name}` });
      buttons.push(toggle);
    } else {
      const whole = parameter.type === 'int';
      const apply = (value: number): void =>
        whole ? animator.setInteger(name, value) : animator.setFloat(name, value);
      const [start, set] = setting(key, parameter.default ?? 0, apply);
      sliders.push(slider(name, start, rangeOf([...(marks.get(name) ?? []), parameter.default ?? 0]), whole, set));
    }
  }
  const weights = controller.layers.slice(1).map((layer, at) => {
    const apply = (value: number): void => animator.setLayerWeight(at + 1, Math.min(1, Math.max(0, value)));
    const [start, set] = setting(`layer ${at + 1}`, layer.weight ?? 1, apply);
    return slider(layer.name, start, [0, 1], false, set);
  });

  return [
    ...sliders,
    buttons.length + sliders.length > 0
      ? element('div', { class: 'toolbar' }, ...buttons)
      : element('p', { class: 'muted' }, 'This controller has no parameters.'),
    stateMenu(controller, animator),
    ...(weights.length > 0 ? [element('h3', {}, 'Layer weights'), ...weights] : []),
  ];
}

function slider(
  name: string,
  start: number,
  [min, max]: [number, number],
  whole: boolean,
  set: (value: number) => void,
): HTMLElement {
  const step = whole ? '1' : 'any';
  const range = element('input', {
    type: 'range',
    min: `${min}`,
    max: `${max}`,
    step,
    value: `${start}`,
    'aria-label': name,
  });
  const typed = element('input', { type: 'number', step, value: `${start}`, 'aria-label': `${name}, exactly` });
  range.addEventListener('input', () => {
    typed.value = String(Number(range.valueAsNumber.toPrecision(whole ? 15 : 3)));
    set(typed.valueAsNumber);
  });
  typed.addEventListener('input', () => {
    if (!(Math.abs(typed.valueAsNumber) < 1e9)) return;
    range.value = typed.value;
    set(whole ? Math.round(typed.valueAsNumber) : typed.valueAsNumber);
  });
  // Long names often differ only at the end, so they get a line of their own.
  return element(
    'div',
    { class: name.length > 12 ? 'studio-slider long' : 'studio-slider' },
    element('span', { title: name }, name),
    range,
    typed,
  );
}

/** The values of each parameter at which something changes. */
function marksOf(controller: Controller): Map<string, number[]> {
  const marks = new Map<string, number[]>();
  const mark = (name: unknown, value: unknown): void => {
    if (typeof name !== 'string' || typeof value !== 'number' || Math.abs(value) > 1e6) return;
    if (marks.get(name)?.push(value) === undefined) marks.set(name, [value]);
  };
  eachPart(controller, (part) => {
    for (const [name, comparison, value] of (part.when ?? []) as Condition[]) {
      if (typeof value !== 'number') continue;
      // A slider must be able to pass a threshold, not only reach it.
      mark(name, comparison === '>' ? Math.floor(value) + 1 : comparison === '<' ? Math.ceil(value) - 1 : value);
      mark(name, value);
    }
    const axes = [part.parameters ?? part.parameter].flat();
    for (const { at } of (part.children ?? []) as { at?: unknown }[]) {
      for (const [axis, value] of [at].flat().entries()) mark(axes[axis], value);
    }
    mark(part.speedParameter, 2);
  });
  return marks;
}

function rangeOf(marks: number[]): [number, number] {
  return [Math.floor(marks.reduce((a, b) => Math.min(a, b), 0)), Math.ceil(marks.reduce((a, b) => Math.max(a, b), 1))];
}

/** Many controllers have no transitions, since their game calls CrossFade. This does the same. */
function stateMenu(controller: Controller, animator: Animator): HTMLElement {
  const pathsIn = (states: Layer['states'], above: string[]): string[][] =>
    (states ?? []).flatMap((state) =>
      'states' in state ? pathsIn(state.states, [...above, state.name]) : [[...above, state.name]],
    );
  const targets: { path: string[]; layer: number }[] = [];
  const groups = controller.layers.flatMap(({ name, states }, layer) => {
    const options = pathsIn(states, []).map(
      (path) => new Option(path.join(' / '), String(targets.push({ path, layer }) - 1)),
    );
    return options.length > 0 ? element('optgroup', { label: name }, ...options) : [];
  });
  const menu = element('select', { 'aria-label': 'Fade to a state' }, new Option('Fade to a state…', ''), ...groups);
  menu.addEventListener('change', () => {
    const { path, layer } = targets[Number(menu.value)];
    animator.crossFade(path, 0.2, { layer, time: 0 });
    menu.value = '';
  });
  return menu;
}
