import { between, flag, list, oneOf, optional, record, type Shape, shape, text } from '../runtime/saves/shape.js';
import { TOP_SPEED } from './playback/playback.js';

const nothing = shape('no such field', () => false);
const fields = (shapes: Record<string, Shape>): Shape => record(shapes, nothing);

const finite = shape('a finite number', Number.isFinite);
const amount = between(-1e18, 1e18);
const span = between(0, 1e18);
const path = list(text);

const playhead = fields({
  state: path,
  time: list(amount, between(-1e3, 1e3)),
  position: amount,
  reversed: flag,
  stage: oneOf('new', 'still', 'moving'),
  seconds: between(0, 1e14),
  loop: optional(flag),
  speed: optional(between(-1e9, 1e9)),
  rootMotion: optional(flag),
  cue: optional(text),
});

const fade = fields({
  source: playhead,
  elapsed: span,
  duration: span,
  frozen: flag,
  inertial: optional(oneOf(true)),
  interruption: oneOf('none', 'source', 'destination', 'sourceThenDestination', 'destinationThenSource'),
  ordered: flag,
  list: oneOf('any', 'source', 'call'),
  rank: shape('a whole number', (value) => Number.isSafeInteger(value) && (value as number) >= 0),
});

/** The shape of a `SavedAnimator`, but for the tracks of a frozen pose, which are checked as they are read. */
export const savedAnimatorShape: Shape = fields({
  version: oneOf(1),
  speed: optional(between(0, TOP_SPEED)),
  parameters: list(
    fields({
      name: text,
      type: oneOf('float', 'int', 'bool', 'trigger'),
      value: finite,
      posed: between(-1e9, 1e9),
      target: optional(finite),
      seconds: optional(span),
    }),
  ),
  layers: list(
    fields({
      name: text,
      weight: between(0, 1),
      playing: optional(
        fields({ current: playhead, fade: optional(fade), unannounced: optional(fields({ after: optional(path) })) }),
      ),
      frozen: optional(shape('a list', Array.isArray)),
    }),
  ),
  travel: optional(list(...Array<Shape>(7).fill(finite))),
  constraints: optional(shape('a list', Array.isArray)),
});
