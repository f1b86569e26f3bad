// Near misses of the keys that framechart reads. Other keys are the author's, so a key counts only if its value fits too.
import distance from 'leven';
import type { AnyStateNode } from 'xstate';
import { transitionsOf } from '../../runtime/chart/tree.js';
import { quote } from '../../runtime/errors.js';
import type { Report } from './finding.js';
import { folded, isTypo } from './typos.js';

type Fits = (value: unknown, node: AnyStateNode) => boolean;

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
const each = (value: unknown, fits: (item: unknown) => boolean): boolean => [value].flat().some(fits);

const isStay: Fits = (value) =>
  each(value, (item) => typeof item === 'function' || typeof item === 'string' || (isRecord(item) && 'type' in item));
const namesAction: Fits = (value, { machine }) =>
  each(value, (item) => Object.hasOwn(machine.implementations.actions, isRecord(item) ? `${item.type}` : String(item)));

const META: Record<string, Fits> = {
  onStay: isStay,
  onFixedStay: isStay,
  label: (value) => typeof value === 'string',
  play: (value) => each(value, (item) => typeof item === 'string' || (isRecord(item) && 'state' in item)),
  set: isRecord,
};

/** What the classes and other engines call the same things. */
const OTHER_NAMES = new Map([
  ...['stay', 'onupdate', 'onlogic', 'onframe'].map((name) => [name, 'onStay'] as const),
  ...['fixedstay', 'onfixedupdate'].map((name) => [name, 'onFixedStay'] as const),
]);

const PLAY_FIELDS = ['state', 'fade', 'loop', 'layer', 'speed', 'inertial', 'rootMotion'];
const OTHER_FIELDS = new Map([
  ...['clip', 'name', 'animation'].map((name) => [name, 'state'] as const),
  ...['duration', 'crossfade', 'fadein'].map((name) => [name, 'fade'] as const),
  ...['once', 'repeat', 'looping'].map((name) => [name, 'loop'] as const),
  ...['timescale', 'rate'].map((name) => [name, 'speed'] as const),
]);

function meantKey(key: string, value: unknown, node: AnyStateNode): string | undefined {
  const near = Object.keys(META).find((name) => isTypo(key, name) && META[name](value, node));
  const other =
    OTHER_NAMES.get(folded(key)) ??
    (key !== 'onFixedStay' && distance(folded(key), 'onfixedstay') <= 2 ? 'onFixedStay' : undefined);
  return near ?? (other && namesAction(value, node) ? other : undefined);
}

function checkPlayFields(play: Record<string, unknown>, say: (text: string) => void): void {
  const meant = (key: string): string | undefined =>
    PLAY_FIELDS.find((name) => name === key || isTypo(key, name)) ?? OTHER_FIELDS.get(folded(key));
  const keys = Object.keys(play);
  // Before `play` had a meaning, it could hold anything.
  if (!keys.some((key) => meant(key) === 'state')) return;
  for (const key of keys.filter((name) => !PLAY_FIELDS.includes(name))) {
    const hint = meant(key) ? `Did you mean ${quote(meant(key))}?` : `It takes ${PLAY_FIELDS.map(quote).join(', ')}.`;
    say(`meta.play has no field ${quote(key)}. ${hint}`);
  }
}

/** Reports keys of a state's `meta` that are nearly ours, and ours that stand outside `meta` or `on`. */
export function checkKeys(node: AnyStateNode, report: Report<AnyStateNode>): void {
  const say = (text: string): void => report('MISSPELT_NAME', 'warning', node, text);
  const meta = isRecord(node.meta) ? node.meta : {};
  for (const [key, value] of Object.entries(meta)) {
    const meant = meantKey(key, value, node);
    if (meant && !(meant in meta)) say(`nothing reads meta.${key}. Did you mean ${quote(meant)}?`);
  }
  for (const play of [meta.play].flat().filter(isRecord)) checkPlayFields(play, say);
  for (const [key, value] of Object.entries(node.config)) {
    const meant = Object.hasOwn(META, key) && META[key](value, node) ? key : meantKey(key, value, node);
    if (meant) say(`nothing reads ${quote(key)} on the state itself. Write meta: { ${meant}: ... }.`);
    else if (/^(frame$|interrupt$|next\.|clip\.)/.test(key))
      say(`nothing reads ${quote(key)} on the state itself. Write on: { ${quote(key)}: ... }.`);
    else if (isTypo(key, 'meta') && isRecord(value)) say(`nothing reads ${quote(key)}. Did you mean "meta"?`);
  }
  for (const transition of transitionsOf(node)) {
    const own = isRecord(transition.meta) && !('label' in transition.meta) ? Object.entries(transition.meta) : [];
    for (const [key] of own.filter(([name, value]) => meantKey(name, value, node) === 'label')) {
      say(
        `nothing reads meta.${key} of its ${quote(transition.eventType || 'always')} transition. Did you mean "label"?`,
      );
    }
  }
}
