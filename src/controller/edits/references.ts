// A bare name's meaning depends on what else its layer holds, so even adding a state can send a transition astray.
import type { Controller, Layer, Route, StateRef } from '../controller.js';
import { isSame, mapped, patched, thinned } from './copying.js';
import {
  isSubMachine,
  type Machine,
  type Member,
  machineAt,
  memberAt,
  membersOf,
  type Path,
  sourceOf,
  startsWith,
} from './tree.js';

const namesakesIn = new WeakMap<Layer, Map<string, Path[]>>();

function pathsCalled(layer: Layer, name: string): Path[] {
  let byName = namesakesIn.get(layer);
  if (!byName) {
    byName = new Map();
    for (const { path, member } of membersOf(layer)) {
      if (!byName.get(member.name)?.push(path)) byName.set(member.name, [path]);
    }
    namesakesIn.set(layer, byName);
  }
  return byName.get(name) ?? [];
}

/** What a reference means from inside `scope`, by the Animator's rules. Unlike the Animator's graph, it serves muted ones. */
export function resolve(layer: Layer, ref: StateRef, scope: Path, isInitial = false): Path | undefined {
  if (typeof ref !== 'string') return ref.length === 0 || memberAt(layer, ref) ? ref : undefined;
  if (isInitial && !memberAt(layer, [...scope, ref])) {
    const inside = pathsCalled(layer, ref).filter((path) => startsWith(path.slice(0, -1), scope));
    if (inside.length === 1) return inside[0];
  }
  for (let depth = scope.length; depth >= 0; depth--) {
    const path = [...scope.slice(0, depth), ref];
    if (memberAt(layer, path)) return path;
  }
  const all = pathsCalled(layer, ref);
  return all.length === 1 ? all[0] : undefined;
}

/** The way to name `target` from inside `scope`: its bare name if that finds it, and otherwise its path. */
export function refTo(layer: Layer, target: Path, scope: Path, isInitial = false): StateRef {
  const name = target.at(-1);
  return name !== undefined && isSame(resolve(layer, name, scope, isInitial), target) ? name : target;
}

/** What a machine's Entry leads to when no route holds. */
export function defaultOf(layer: Layer, path: Path): Path | undefined {
  const machine = machineAt(layer, path);
  const plays = (member: Member | undefined): boolean =>
    !!member && (!isSubMachine(member) || member.states.some(plays));
  const named = machine?.initial === undefined ? undefined : resolve(layer, machine.initial, path, true);
  if (named && plays(memberAt(layer, named))) return named;
  const first = machine?.states?.find(plays);
  return first && [...path, first.name];
}

/** How an edit has rearranged a layer. Each path stands for all that lies inside it too. */
export interface Rearrangement {
  readonly moved?: readonly (readonly [from: Path, to: Path])[];
  readonly removed?: readonly Path[];
  /** Copies keep their transitions, and those that led to another of the originals lead to its copy. */
  readonly copied?: readonly (readonly [from: Path, to: Path])[];
}

/** Looks a path up by its own name and then by each machine around it, so that many moves cost no more than one. */
function follower(pairs: readonly (readonly [Path, Path])[]): (path: Path) => Path | undefined {
  const byStart = new Map(pairs.map(([from, to]) => [JSON.stringify(from), to]));
  return (path) => {
    for (let depth = path.length; depth > 0 && byStart.size > 0; depth--) {
      const to = byStart.get(JSON.stringify(path.slice(0, depth)));
      if (to) return [...to, ...path.slice(depth)];
    }
    return undefined;
  };
}

/**
 * Puts `after` in place of a layer, with every reference leading where it led before. One that still does is left
 * as it was written, and one whose state is gone goes too. The layers that are synced to it follow.
 */
export function rearranged(controller: Controller, index: number, after: Layer, how: Rearrangement = {}): Controller {
  const { moved = [], removed = [], copied = [] } = how;
  const before = controller.layers[index];
  const [forth, copyOf, gone] = [moved, copied, removed.map((path) => [path, path] as const)].map(follower);
  const [back, originalOf] = [moved, copied].map((pairs) => follower(pairs.map(([from, to]) => [to, from])));

  /** `up` is 1 for a reference that is read in the machine around its owner, and 0 for one read in the owner. */
  const follow = (ref: StateRef, owner: Path, up: 0 | 1, isInitial = false): StateRef | undefined => {
    const original = originalOf(owner);
    const was = original ?? back(owner) ?? owner;
    const old = resolve(before, ref, was.slice(0, was.length - up), isInitial);
    if (!old || gone(old)) return undefined;
    const target = (original && copyOf(old)) ?? forth(old) ?? old;
    const scope = owner.slice(0, owner.length - up);
    if (isInitial && startsWith(old, was) && !startsWith(target, scope)) return undefined;
    return isSame(resolve(after, ref, scope, isInitial), target) ? ref : refTo(after, target, scope, isInitial);
  };
  const routes = <T extends Route>(list: readonly T[] | undefined, owner: Path, up: 0 | 1): readonly T[] | undefined =>
    thinned(list, (route) => {
      if (route.to === undefined) return route;
      const to = follow(route.to, owner, up);
      return to === undefined ? undefined : (patched<Route>(route, { to }) as T);
    });
  const mend = <T extends Machine>(machine: T, path: Path): T =>
    patched<Machine>(machine, {
      initial: machine.initial === undefined ? undefined : follow(machine.initial, path, 0, true),
      entry: routes(machine.entry, path, 0),
      states:
        machine.states &&
        mapped(machine.states, (member) => {
          const here = [...path, member.name];
          const linked = patched<Member>(member, { transitions: routes(member.transitions, here, 1) });
          return isSubMachine(linked) ? mend(linked, here) : linked;
        }),
    }) as T;

  const layers = controller.layers.map((layer, at): Layer => {
    if (at === index) return patched(mend(after, []), { anyState: routes(after.anyState, [], 0) });
    if (!layer.sync || sourceOf(controller, at) !== index) return layer;
    const motions = thinned(layer.sync.motions, (motion) => {
      const state = follow(motion.state, [], 0);
      return state === undefined ? undefined : patched(motion, { state });
    });
    return patched(layer, { sync: patched(layer.sync, { motions }) });
  });
  return patched(controller, { layers });
}
