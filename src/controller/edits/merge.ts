// Bringing a new import of a Unity file together with what the user has done to the last one.
import type { Controller } from '../controller.js';
import { isSame } from './copying.js';
import { renameClips } from './motions.js';

type Fields = Map<string, unknown>;

const isObject = (value: unknown): value is object => typeof value === 'object' && value !== null;

/** An object's fields, a list's items by name if each has its own, or any other list's by index. */
function fieldsOf(value: object): Fields {
  const named = Array.isArray(value) && new Map(value.map((item) => [item?.name, item]));
  return named && named.size === (value as unknown[]).length && !named.has(undefined)
    ? named
    : new Map(Object.entries(value));
}

function merge(base: unknown, theirs: unknown, mine: unknown): unknown {
  if (isSame(base, theirs)) return mine;
  if (isSame(base, mine)) return theirs;
  if (!isObject(base) || !isObject(theirs) || !isObject(mine)) return mine;
  const [old, next, own] = [base, theirs, mine].map(fieldsOf);
  // Once the user has added to or taken from a list with no names, its indexes mean other items.
  if (Array.isArray(mine) && old.has('0') && (own.size !== old.size || next.size !== old.size)) return mine;
  const entries = [...new Set([...own.keys(), ...next.keys()])]
    .map((key) => [key, merge(old.get(key), next.get(key), own.get(key))] as const)
    .filter(([, value]) => value !== undefined);
  return Array.isArray(mine) ? entries.map(([, value]) => value) : Object.fromEntries(entries);
}

/** The clips that have another name in `next` than in the same place of `base`. */
export function renamedClips(base: Controller, next: Controller): Map<string, string> {
  const names = new Map<string, string>();
  const visit = (a: unknown, b: unknown): void => {
    if (!isObject(a) || !isObject(b)) return;
    const others = fieldsOf(b);
    for (const [key, value] of fieldsOf(a)) {
      const other = others.get(key);
      if (key !== 'clip' || typeof value !== 'string') visit(value, other);
      else if (typeof other === 'string' && other !== value && !names.has(value)) names.set(value, other);
    }
  };
  visit(base.layers, next.layers);
  return names;
}

const clipsIn = (value: unknown): string[] =>
  isObject(value) ? Object.entries(value).flatMap(([key, each]) => (key === 'clip' ? each : clipsIn(each))) : [];

/** A layer, a sub-machine or a state. */
type Member = { readonly name: string; readonly states?: readonly Member[] };

/** Every layer and state under `members`, by its path. */
function byPath(members: readonly Member[], above: string[] = []): [string, Member][] {
  return members.flatMap((member) => {
    const path = [...above, member.name];
    const inner = byPath(member.states ?? [], path);
    return above.length > 0 && member.states ? inner : [[JSON.stringify(path), member], ...inner];
  });
}

/** Brings the changes to layers and states that have been renamed, moved or copied, and so are at no path of `base`. */
function followMoves(base: Controller, theirs: Controller, result: Controller): Controller {
  const [old, next, own] = [base, theirs, result].map(({ layers }) => new Map(byPath(layers)));
  const follow = (member: Member, above: string[]): Member => {
    const path = [...above, member.name];
    const states = member.states?.map((each) => follow(each, path));
    const key = JSON.stringify(path);
    const followed = states ? { ...member, states } : member;
    if (!own.has(key) || next.has(key) || old.has(key)) return followed;
    // It came from the one with its clips that is most like it, and sooner from one that has gone.
    const clips = new Set(clipsIn(member));
    const fields = fieldsOf(member);
    const likeness = ([at, other]: [string, Member]): number =>
      Object.entries(other).filter(([name, value]) => isSame(value, fields.get(name))).length + (own.has(at) ? 0 : 100);
    const [origin] = [...old]
      .filter(([at, other]) => (states ? !own.has(at) : true) && !other.states === !states)
      .filter(([at, other]) => next.has(at) && clipsIn(other).some((clip) => clips.has(clip)))
      .sort((a, b) => likeness(b) - likeness(a));
    if (!origin) return followed;
    const [from, to] = [origin[1], next.get(origin[0])].map((each) => (states ? { ...each, states } : each));
    return merge(from, to, followed) as Member;
  };
  return { ...result, layers: result.layers.map((layer) => follow(layer, [])) } as Controller;
}

/** `mine` with the changes from `base` to `theirs`. Where both changed a field, mine stands. Check the result. */
export function merged(base: Controller, theirs: Controller, mine: Controller): Controller {
  if (isSame(base, mine)) return theirs;
  const names = renamedClips(base, theirs);
  const renamed = renameClips(base, names);
  return followMoves(renamed, theirs, merge(renamed, theirs, renameClips(mine, names)) as Controller);
}
