import type { ClipEvent } from 'framechart/three';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import type { AnimationClip } from 'three';
import * as edits from '../../controller/edits/index.js';
import { useLive, useStudio } from '../context.js';
import {
  arrowStep,
  Button,
  CheckField,
  each,
  followDrag,
  NameField,
  NumberField,
  RowButtons,
  TextField,
} from '../fields.js';
import { measureChild, meterOf } from '../work/measures.js';
import { FootfallKey, Footfalls, GaitLanes, speedOf } from './footfalls.js';
import { isCutOff, recut } from './recut.js';

const FRAME = 1 / 30;
/** The length of a new window, as a share of its motion. */
const FIRST_WINDOW = 0.2;
const neat = (value: number): number => Math.round(value * 1000) / 1000;
const within = (value: number, low: number, high: number): number => Math.max(low, Math.min(high, value));

/** An event's argument as typed: JSON's numbers, true, false and quoted text, or else the text as it stands. */
function argumentOf(text: string): ClipEvent['argument'] {
  try {
    const value = JSON.parse(text);
    return typeof value === 'object' ? text : value;
  } catch {
    return text || undefined;
  }
}

const typedAs = (argument: ClipEvent['argument']): string =>
  argument === undefined ? '' : argumentOf(String(argument)) === argument ? String(argument) : JSON.stringify(argument);

/** The stretches of a motion that an event's window covers: two if it runs over the seam of a loop. */
function spansOf({ at, until }: ClipEvent): number[][] {
  if (until === undefined) return [];
  return until < at
    ? [
        [at, 1],
        [0, until],
      ]
    : [[at, until]];
}

/** `at` is the motion that is edited, if there is one. Without a `clip`, as for a blend tree, its length counts as 1. */
function Track({ clip, at }: { clip?: AnimationClip; at?: edits.MotionAddress }): ReactNode {
  const { editor, player } = useStudio();
  const motion = (at && edits.motionAt(editor.controller, at)) ?? {};
  const { events = [] } = motion;
  const length = clip?.duration || 1;
  const [from, to] = (motion.range ?? [0, length]).map((seconds) => Math.min(seconds, length));
  const gait = motion.blend?.type === 'gait' ? motion.blend : undefined;
  const measure = clip && meterOf(editor.character.model).measure(clip, { mirror: motion.mirror });
  const holder = at?.children.length
    ? edits.motionAt(editor.controller, { ...at, children: at.children.slice(0, -1) })?.blend
    : undefined;
  const inGait = holder?.type === 'gait' && measureChild(editor.character.model, editor.fitting, holder, motion);
  const loops = !!at && (motion.loop ?? edits.inheritedLoop(editor.controller, at));
  const track = useRef<HTMLDivElement>(null);
  const [held, setHeld] = useState(0);
  const [chosen, setChosen] = useState(0);
  const event: ClipEvent | undefined = events[Math.min(chosen, events.length - 1)];
  const isHeld = useLive(({ audition }) => !!audition);
  const live = useLive(({ animator }) => {
    const now = at && animator?.controller.layers[at.layer] ? animator.current(at.layer) : undefined;
    if (!now || !edits.isSame(now.path, at?.path)) return undefined;
    // A gait tree gives each child a phase and a rate of its own.
    const passes = inGait
      ? inGait.offset + (Math.sign(motion.timeScale ?? 1) * now.normalizedTime) / inGait.cycles
      : now.normalizedTime;
    return neat(now.loop ? passes - Math.floor(passes) : within(passes, 0, 1));
  });
  const time = isHeld || live === undefined ? held : from + live * (to - from);
  useEffect(() => () => player.endAudition(), [player]);

  const scrub = (seconds: number): void => {
    setHeld(within(seconds, 0, length));
    if (clip) player.scrub(clip, within(seconds, 0, length), motion);
  };
  const set = (label: string, patch: edits.Patch<edits.AnyMotion>, gesture?: object): unknown =>
    at && editor.edit(label, (old) => edits.updateMotion(old, at, patch), { gesture });
  const shareAt = (seconds: number): number => neat(within((seconds - from) / (to - from || 1), 0, 1));
  const cut = (end: number, seconds: number, gesture?: object): void => {
    const [start, stop] = end ? [from, within(seconds, from, length)] : [within(seconds, 0, to), to];
    const isWhole = start === 0 && stop === length;
    const range = [neat(start), stop === length ? length : Math.min(neat(stop), length)] as const;
    // Events are measured within the cut, so they are moved to stay on their frames.
    const moved = motion.events?.map((each) => recut(each, [from, to], range));
    set('Cut clip', { range: isWhole ? undefined : range, events: moved }, gesture);
    scrub(end ? stop : start);
  };
  const setEvent = (index: number, patch: edits.Patch<ClipEvent>, gesture?: object): unknown =>
    set('Edit event', { events: events.with(index, edits.patched(events[index], patch)) }, gesture);
  const setWindow = (index: number, isOn: boolean): unknown =>
    setEvent(index, { until: isOn ? neat(Math.min(1, events[index].at + FIRST_WINDOW)) : undefined });
  const typeEnd = (index: number, until: number | undefined): void => {
    if (until !== undefined && until < events[index].at && !loops)
      editor.report([
        `This motion does not loop, so its window cannot end before ${events[index].at}, where it starts.`,
      ]);
    else setEvent(index, { until: until && within(until, 0, 1) });
  };
  const addEvent = (): void => {
    set('Add event', {
      events: [
        ...events,
        {
          at: shareAt(time),
          name: edits.freeName(
            'event',
            events.map(({ name }) => name),
          ),
        },
      ],
    });
    setChosen(events.length);
  };
  const percent = (seconds: number): string => `${(100 * seconds) / length}%`;
  const handle = (
    kind: string,
    label: string,
    seconds: number,
    move: (seconds: number, gesture?: object) => void,
    extra: React.HTMLAttributes<HTMLElement> = {},
  ): ReactNode => (
    <div
      key={label}
      role="slider"
      tabIndex={0}
      className={kind}
      aria-label={label}
      aria-valuemin={0}
      aria-valuemax={neat(length)}
      aria-valuenow={neat(seconds)}
      style={{ left: percent(seconds) }}
      onPointerDown={(press) =>
        followDrag(press, track.current as Element, (x, _, gesture) => move(x * length, gesture))
      }
      onKeyDown={(key) => {
        const step = arrowStep(key)?.[0];
        if (step) move(seconds + step * FRAME * (key.shiftKey ? 5 : 1));
      }}
      {...extra}
    />
  );
  const index = events.indexOf(event);

  return (
    <>
      <div className="studio-row wrap">
        <b>{clip?.name ?? (gait ? 'Gait tree' : 'Blend tree')}</b>
        <span className="studio-quiet studio-digits">
          {time.toFixed(2)} / {length.toFixed(2)}
          {clip && ' s'}
        </span>
        {measure && speedOf(measure) !== 0 && <small>Goes at {speedOf(measure)} a second</small>}
        {(gait ? player.isHumanoid : !!measure?.footfalls.length) && <FootfallKey />}
        {isHeld && <Button onClick={() => player.act(() => {})}>Back to live</Button>}
      </div>
      <div
        ref={track}
        className={`studio-track${gait ? ' gait' : ''}`}
        onPointerDown={(press) => followDrag(press, track.current as Element, (x) => scrub(x * length), true)}
      >
        <i style={{ left: percent(from), width: percent(to - from) }} />
        {measure && <Footfalls measure={measure} />}
        {at && gait && <GaitLanes at={at} tree={gait} />}
        {each(events.flatMap(spansOf), ([start, stop], which) => (
          <i
            key={which}
            className="window"
            style={{ left: percent(from + start * (to - from)), width: percent((stop - start) * (to - from)) }}
          />
        ))}
        {at &&
          clip &&
          ['Start of the cut', 'End of the cut'].map((label, end) =>
            handle('cut', label, end ? to : from, (seconds, gesture) => cut(end, seconds, gesture)),
          )}
        {each(events, ({ at: share, name }, which) =>
          handle(
            `event${which === index ? ' chosen' : ''}`,
            `Event ${which + 1}`,
            from + share * (to - from),
            (seconds, gesture) => {
              setEvent(which, edits.moveEvent(events[which], shareAt(seconds)), gesture);
              scrub(within(seconds, from, to));
            },
            { children: name, onFocus: () => setChosen(which) },
          ),
        )}
        {each(
          events,
          ({ at: start, until }, which) =>
            until !== undefined &&
            handle(
              'until',
              `End of window ${which + 1}`,
              from + until * (to - from),
              (seconds, gesture) => {
                // Only a window that runs over the seam already may end before it starts. A drag would make one by accident.
                const end = until < start ? shareAt(seconds) : Math.max(start, shareAt(seconds));
                setEvent(which, { until: end }, gesture);
                scrub(from + end * (to - from));
              },
              { onFocus: () => setChosen(which) },
            ),
        )}
        {handle('playhead', 'Playhead', time, scrub)}
      </div>
      {at && (
        <div className="studio-row wrap">
          {clip && (
            <>
              Cut <NumberField bare label="Cut from" value={from} onChange={(seconds = 0) => cut(0, seconds)} /> to{' '}
              <NumberField bare label="Cut to" value={neat(to)} onChange={(seconds = length) => cut(1, seconds)} />
            </>
          )}
          <Button onClick={addEvent}>Add event</Button>
          {event && (
            <span className="studio-row studio-event">
              <NameField
                bare
                label="Event's name"
                value={event.name}
                onChange={(name) => (name ? setEvent(index, { name }) : editor.report(['An event needs a name.']))}
              />
              <NumberField
                bare
                label="Event's time, from 0 to 1"
                value={event.at}
                onChange={(share = 0) => setEvent(index, edits.moveEvent(event, within(share, 0, 1)))}
              />
              <CheckField
                label="Window"
                hint="A window lasts until a later time. The game asks animator.during(name)"
                value={event.until !== undefined}
                onChange={(isOn) => setWindow(index, isOn)}
              />
              {event.until !== undefined && (
                <NumberField
                  bare
                  label="Window's end, from 0 to 1"
                  value={event.until}
                  onChange={(until) => typeEnd(index, until)}
                />
              )}
              <TextField
                bare
                label="Event's argument"
                placeholder="Argument"
                value={typedAs(event.argument)}
                onChange={(text) => setEvent(index, { argument: argumentOf(text) })}
              />
              <RowButtons
                what="event"
                index={0}
                count={0}
                remove={() =>
                  set('Remove event', { events: events.length > 1 ? events.toSpliced(index, 1) : undefined })
                }
              />
            </span>
          )}
          {each(
            events.filter((one) => isCutOff(one, [from, to])),
            ({ name }, which) => (
              <small key={which} role="status">
                {name} is outside the cut, so it fires at the edge.
              </small>
            ),
          )}
        </div>
      )}
    </>
  );
}

/** The selected clip or motion along its time: scrub it, cut it and give it events. */
export function Timeline(): ReactNode {
  const { editor } = useStudio();
  const { controller, fitting, place } = editor;
  const { selection } = place;
  const at =
    selection?.kind === 'states' && selection.names.length === 1
      ? { layer: place.layer, path: [...place.path, selection.names[0]], children: selection.children ?? [] }
      : undefined;
  const motion = at && edits.motionAt(controller, at);
  const name = selection?.kind === 'clip' ? selection.name : motion?.clip;
  const clip = [...(at ? fitting.played : []), ...fitting.clips].find((each) => each.name === name);
  return (
    <section className="studio-timeline" aria-label="Timeline">
      {clip || motion?.blend ? (
        <Track key={JSON.stringify([name, at?.layer, at?.children])} {...{ clip, at }} />
      ) : (
        <p className="studio-quiet">Select a state or a clip to scrub through it, cut it and give it events.</p>
      )}
    </section>
  );
}
