import type { AnyStateMachine } from 'xstate';
import * as xstate from 'xstate';
import type { Candidate } from '../runtime/chart/chart.js';
import { type Bound, nameOf } from '../runtime/chart/implementations.js';
import { report } from '../runtime/engine/call.js';
import { type Args, combinatorOf, type Implementation, type Reference } from '../runtime/xstate/internals.js';
import { authoredGuard, guardLabel, guardText } from './labels.js';
import { isInTree } from './nested.js';

/** A guard, or a part of one. */
interface Part extends Bound {
  /** What had to hold here for the whole guard to pass. */
  readonly text: string | undefined;
  /** Present if its own parts say more than its name does. */
  readonly kind: ReturnType<typeof combinatorOf>;
  readonly parts: readonly Part[];
}

function resolved(machine: AnyStateMachine, reference: Reference): Implementation {
  if (typeof reference === 'function') return reference;
  return resolved(machine, machine.implementations.guards[nameOf(reference)] as Reference);
}

function partOf(machine: AnyStateMachine, bound: Bound, reference: Reference, negated: boolean, prefix: string): Part {
  const { run, params } = bound;
  const inner = (run as { parts?: Bound[] }).parts ?? [];
  const text = prefix + guardText(negated ? xstate.not(reference as never) : reference);
  const guard = resolved(machine, reference);
  const kind = inner.length > 0 ? combinatorOf(guard) : undefined;
  const isNamed = guard !== reference;
  // A name such as `shieldDown` is clearer than the `not` behind it. A name for several conditions is not.
  if (!kind || (isNamed && (kind !== 'and' || negated))) return { run, params, text, kind: undefined, parts: [] };
  const references = guard.guards as Reference[];
  const parts = inner.map((each, index) =>
    partOf(machine, each, references[index], negated !== (kind === 'not'), isNamed ? `${text} › ` : prefix),
  );
  return { run, params, text, kind, parts };
}

/** Asks guards in a watched machine's place: each part once, in the engine's order, noting which one decided. */
export class GuardAsker {
  /** After a guard has failed: the part that did. It is undefined if no part is more to blame than the whole. */
  culprit: string | undefined;
  /** After a guard has failed: it was a check of a `StateMachine`'s own, and the user's condition was not asked. */
  isRuleToBlame = false;
  private readonly known = new WeakMap<Candidate['run'], Part>();

  ask(candidate: Candidate, args: Args): boolean {
    const { run, transition } = candidate;
    this.isRuleToBlame = false;
    if (isInTree(transition.source)) return this.askInTree(candidate, args);
    if ('parts' in run && authoredGuard(transition) === transition.guard)
      return this.holds(this.wholeOf(candidate), args);
    const passed = askWhole(candidate, args);
    this.culprit = undefined;
    return passed;
  }

  /** Of such a guard's parts, only the user's condition has params. An exit's check is in its label. */
  private askInTree(candidate: Candidate, args: Args): boolean {
    const { parts } = candidate.run as { parts?: Bound[] };
    this.culprit = undefined;
    for (let index = 0; index < (parts?.length ?? 1); index++) {
      const part = parts?.[index] ?? candidate;
      if (askWhole(part, args)) continue;
      this.isRuleToBlame = part.params === undefined && !candidate.transition.actions.includes('exit');
      return false;
    }
    return true;
  }

  private wholeOf(candidate: Candidate): Part {
    const { run, transition } = candidate;
    let whole = this.known.get(run);
    if (whole) return whole;
    const prefix = transition.meta?.label === undefined ? '' : `${guardLabel(transition)} › `;
    const part = partOf(transition.source.machine, candidate, transition.guard as Reference, false, prefix);
    whole = { ...part, text: undefined };
    this.known.set(run, whole);
    return whole;
  }

  private holds(part: Part, args: Args): boolean {
    const { kind, parts } = part;
    if (kind === 'not') return !this.holds(parts[0], args);
    const decisive = kind === 'or';
    for (let index = 0; index < parts.length; index++) if (this.holds(parts[index], args) === decisive) return decisive;
    const result = kind ? !decisive : askWhole(part, args);
    this.culprit = part.text;
    return result;
  }
}

/** One that throws is false, and its error comes out of the running call. */
function askWhole({ run, params }: Bound, args: Args): boolean {
  try {
    return !!run(args, params);
  } catch (error) {
    report(error);
    return false;
  }
}
