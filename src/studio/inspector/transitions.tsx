import type { Condition, Controller, Transition } from 'framechart/three';
import type { ReactNode } from 'react';
import * as edits from '../../controller/edits/index.js';
import { useStudio } from '../context.js';
import { Button, CheckField, each, Menu, NumberField, named, RowButtons } from '../fields.js';
import { FIRST_EXIT_TIME, link, restructure } from '../graph/actions.js';
import { conditionsOf } from '../graph/scene.js';

const INTERRUPTIONS = [
  [undefined, 'None'],
  ['source', 'Current state'],
  ['destination', 'Next state'],
  ['sourceThenDestination', 'Current, then next'],
  ['destinationThenSource', 'Next, then current'],
] as const;

const nameOf = (to: edits.Destination): string => (to === 'exit' ? 'Exit' : to.join(' / ') || "The layer's Entry");

/** Everywhere that a transition can lead, each as JSON, so that a menu can tell them apart. */
function destinations(controller: Controller, { layer }: edits.Address): [string, string][] {
  const all: edits.Destination[] = [...edits.membersOf(controller.layers[layer]).map(({ path }) => path), 'exit', []];
  return all.map((to) => [JSON.stringify(to), nameOf(to)]);
}

/** The transitions from one place, in the order in which they are tried. */
export function TransitionList({ from }: { from: edits.TransitionList }): ReactNode {
  const { editor } = useStudio();
  const { controller, place } = editor;
  const list = edits.transitionsIn(controller, from);
  const chosen = place.selection?.kind === 'transition' ? place.selection.at.index : -1;
  const follow = (index: number) =>
    chosen < 0
      ? {}
      : { place: { selection: index < 0 ? undefined : ({ kind: 'transition', at: { ...from, index } } as const) } };
  return (
    <section>
      <h3>Transitions, in order</h3>
      {each(list, (transition, index) => {
        const at = { ...from, index };
        const to = nameOf(edits.destinationOf(controller, from, transition));
        const move = (next: number): unknown =>
          editor.edit(
            'Reorder',
            (old) => edits.moveTransition(old, at, next),
            follow(chosen === index ? next : chosen === next ? index : chosen),
          );
        const remove = (): unknown =>
          restructure(
            editor,
            'Delete transition',
            (old) => edits.removeTransitions(old, [at]),
            follow(chosen === index ? -1 : chosen - Number(chosen > index)),
          );
        return (
          <div key={index} className="studio-row">
            <Button
              className={`studio-item${transition.mute ? ' muted' : ''}`}
              aria-pressed={index === chosen}
              onClick={() => editor.select({ kind: 'transition', at })}
            >
              → {to}{' '}
              <small>
                {transition.mute && 'muted: '}
                {conditionsOf(transition)}
                {transition.inertial && ' (inertial)'}
              </small>
            </Button>
            <RowButtons what={`transition to ${to}`} {...{ index, move, remove }} count={list.length} />
          </div>
        );
      })}
      <Menu
        bare
        label="Add a transition to"
        value=""
        options={[['', 'Add a transition to…'], ...destinations(controller, from)]}
        onChange={(to) => link(editor, from, JSON.parse(to))}
      />
    </section>
  );
}

function ConditionRow({
  condition,
  number,
  change,
}: {
  condition: Condition;
  number: number;
  change(next?: Condition): void;
}): ReactNode {
  const { parameters = {} } = useStudio().editor.controller;
  const [name, comparison = '==', value = true] = condition;
  const { type } = parameters[name];
  return (
    <div className="studio-row">
      <Menu
        bare
        label={`Parameter of condition ${number}`}
        value={name}
        options={named(Object.keys(parameters))}
        onChange={(next) => change(edits.conditionOn(next, parameters[next]))}
      />
      {type === 'bool' && (
        <Menu
          bare
          label={`Value of condition ${number}`}
          value={(comparison === '==') === value}
          options={[
            [true, 'is true'],
            [false, 'is false'],
          ]}
          onChange={(on) => change(on ? [name] : [name, '==', false])}
        />
      )}
      {typeof value === 'number' && (
        <>
          <Menu
            bare
            label={`Comparison of condition ${number}`}
            value={comparison}
            options={named(['>', '>=', '<', '<=', '==', '!='] as const)}
            onChange={(next) => change([name, next, value])}
          />
          <NumberField
            bare
            label={`Value of condition ${number}`}
            value={value}
            onChange={(next) => change([name, comparison, next ?? 0])}
          />
        </>
      )}
      <RowButtons what={`condition ${number}`} index={0} count={0} remove={() => change()} />
    </div>
  );
}

/** One transition's conditions and timing. */
export function TransitionInspector({ at }: { at: edits.TransitionAddress }): ReactNode {
  const { editor, player } = useStudio();
  const { controller } = editor;
  const transition = edits.transitionsIn(controller, at)[at.index];
  const { when = [], exitTime } = transition;
  const to = edits.destinationOf(controller, at, transition);
  const parameters = Object.entries(controller.parameters ?? {});
  const set = (patch: edits.Patch<Transition>): unknown =>
    editor.edit('Edit transition', (old) => edits.updateTransition(old, at, patch));
  const flag = (
    field: 'mute' | 'solo' | 'reenter' | 'normalizedDuration' | 'inertial',
    label: string,
    hint: string,
  ): ReactNode => (
    <CheckField {...{ label, hint }} value={!!transition[field]} onChange={(on) => set({ [field]: on || undefined })} />
  );
  const addCondition = (name: string): void => {
    // A looping state would answer its first condition only once a loop, which is the best known trap in Unity.
    const waits =
      when.length === 0 &&
      exitTime === FIRST_EXIT_TIME &&
      edits.motionAt(controller, { ...at, children: [] })?.loop !== false;
    set({
      when: [...when, edits.conditionOn(name, Object.fromEntries(parameters)[name])],
      ...(waits && { exitTime: undefined }),
    });
  };
  const tryIt = (): void => {
    if (at.list === 'transitions') player.act((animator) => animator.play(at.path, { layer: at.layer, time: 0 }));
    for (const [name, comparison = '==', value = true] of when) {
      const beyond = { '>': 1, '<': -1, '!=': value === true ? -1 : 1 }[comparison as string] ?? 0;
      player.set(name, Number(value) + beyond, 0);
    }
  };
  const isRoute = edits.holdsRoutes(controller, at);
  return (
    <>
      <h2>
        {at.list === 'transitions' ? at.path.at(-1) : at.list === 'entry' ? 'Entry' : 'Any State'} → {nameOf(to)}
      </h2>
      <section>
        <h3>Conditions</h3>
        {each(when, (condition, index) => {
          const change = (next?: Condition): unknown =>
            set({ when: next ? when.with(index, next) : when.length > 1 ? when.toSpliced(index, 1) : undefined });
          return <ConditionRow key={index} number={index + 1} {...{ condition, change }} />;
        })}
        {parameters.length > 0 ? (
          <Menu
            bare
            label="Add a condition"
            value={undefined}
            options={[
              [undefined, 'Add a condition…'],
              ...parameters.map(([name, { type }]) => [name, `${name} (${type})`] as const),
            ]}
            onChange={(name) => name !== undefined && addCondition(name)}
          />
        ) : (
          <p className="studio-quiet">A condition tests a parameter. Add one in the Controls tab first.</p>
        )}
      </section>
      {!isRoute && (
        <section>
          <CheckField
            label="Has exit time"
            hint="Waits until the state has played this far"
            value={exitTime !== undefined}
            onChange={(on) => set({ exitTime: on ? FIRST_EXIT_TIME : undefined })}
          />
          {exitTime !== undefined && (
            <NumberField
              label="Exit time"
              hint="1 is the end of the first pass"
              value={exitTime}
              onChange={(value) => set({ exitTime: value })}
            />
          )}
          <NumberField
            label="Duration"
            hint="The length of the fade, in seconds unless it is a share of the state"
            usual={0}
            value={transition.duration}
            onChange={(duration) => set({ duration })}
          />
          {flag('normalizedDuration', 'Duration is a share of the state', "Unity's Fixed Duration, turned off")}
          {flag('inertial', 'Inertial', 'Plays only the next state, and lets the difference in pose die away')}
          {transition.inertial && !transition.duration && (
            <p className="studio-remark warning">With no duration this is a cut. Give it one, such as 0.15.</p>
          )}
          <NumberField
            label="Offset"
            hint="Where the next state starts, from 0 to 1"
            usual={0}
            value={transition.offset}
            onChange={(offset) => set({ offset })}
          />
          <Menu<Transition['interruption']>
            label="Interrupted by"
            value={transition.interruption === 'none' ? undefined : transition.interruption}
            options={INTERRUPTIONS}
            onChange={(interruption) => set({ interruption })}
          />
          <CheckField
            label="Ordered interruption"
            hint="Only transitions that are tried before this one may interrupt it"
            value={transition.orderedInterruption ?? true}
            onChange={(on) => set({ orderedInterruption: on && undefined })}
          />
          {at.list === 'anyState' &&
            flag('reenter', 'Can transition to self', 'It may restart the state that is playing')}
        </section>
      )}
      <section>
        <Menu
          label="Leads to"
          value={JSON.stringify(to)}
          options={destinations(controller, at)}
          onChange={(next) =>
            restructure(editor, 'Redirect', (old) => edits.redirectTransition(old, at, JSON.parse(next)))
          }
        />
        <div className="studio-row">
          {flag('mute', 'Mute', 'Disables it')}
          {flag('solo', 'Solo', 'Disables the others from here that are not solo')}
          {!isRoute && (
            <Button title="Starts its source, and meets its conditions" onClick={tryIt}>
              Try it
            </Button>
          )}
        </div>
      </section>
      <TransitionList from={{ layer: at.layer, path: at.path, list: at.list }} />
    </>
  );
}
