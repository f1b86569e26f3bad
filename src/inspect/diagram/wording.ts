import type { AnyStateNode, AnyTransitionDefinition } from 'xstate';
import { actionLabels, eventLabel, guardLabel, isInLayer, stateLabel, stateLines, statePath } from '../labels.js';
import type { Row } from './figure.js';
import { type Block, type Span, setText } from './text.js';

const SMALL = 11;
const LABEL_WIDTH = 132;
const ROW_WIDTH = 176;

/** The name at the top of a state's box. It is larger where there are no `labels`, to be read from further out. */
export function titleOf(name: string, labels: boolean): Block {
  return setText([{ text: name.trim() ? name : `"${name}"`, tone: 'name' }], labels ? 14 : 17, 200);
}

/** The caption of the box that stands in for `source` beside a state inside it. */
export function anyCaption(source: AnyStateNode, labels: boolean): Block {
  const text = source.parent ? `any in ${stateLabel(source)}` : 'any state';
  return setText([{ text, tone: 'note' }], labels ? 10 : 13, LABEL_WIDTH);
}

/** A state's entry, stay and exit actions, and what it invokes. */
export function actionRows(node: AnyStateNode): Row[] {
  const lines = isInLayer(node) ? [node.meta?.motion ?? []].flat().map((text) => `play / ${text}`) : stateLines(node);
  return lines.map((line) => {
    const cut = line.indexOf(' / ') + 2;
    const spans: Span[] = [
      { text: line.slice(0, cut), tone: 'note' },
      { text: line.slice(cut + 1), tone: 'action' },
    ];
    return { block: setText(spans, SMALL, ROW_WIDTH), transitions: [] };
  });
}

/** A transition as statecharts write it: event, guard, actions. */
function transitionSpans(transition: AnyTransitionDefinition): Span[] {
  const guard = guardLabel(transition);
  if (isInLayer(transition.source)) {
    const { fade } = transition.meta ?? {};
    return [
      guard ? { text: `[${guard}]`, tone: 'guard' } : { text: transition.guard ? 'never' : 'otherwise', tone: 'note' },
      { text: fade ? `/ fade ${fade}` : '', tone: 'action' },
    ];
  }
  const { source, eventType } = transition;
  const first = (eventType ? source.transitions.get(eventType) : source.always)?.[0];
  const otherwise = first && !first.meta?.hidden && guardLabel(first) !== undefined ? '[else]' : '';
  const actions = actionLabels(transition.actions).join(', ');
  return [
    { text: eventLabel(transition), tone: 'event' },
    { text: guard === undefined ? otherwise : `[${guard}]`, tone: 'guard' },
    { text: actions && `/ ${actions}`, tone: 'action' },
  ];
}

/** The text on a transition's line. */
export function labelRow(transition: AnyTransitionDefinition): Row {
  return { block: setText(transitionSpans(transition), SMALL, LABEL_WIDTH), transitions: [transition] };
}

/** A transition that has no line, written in its source's box, with its target if it has one. */
export function innerRow(transition: AnyTransitionDefinition, target?: AnyStateNode): Row {
  const spans = transitionSpans(transition);
  if (target) {
    const name = target.parent && target.parent !== transition.source.parent ? statePath(target) : [stateLabel(target)];
    spans.push({ text: `→ ${name.join('.')}`, tone: 'event' });
  }
  return { block: setText(spans, SMALL, ROW_WIDTH), transitions: [transition] };
}

/** The text on the line from a history state to where it leads when it has nothing to remember. */
export function defaultRow(): Row {
  return { block: setText([{ text: 'default', tone: 'note' }], SMALL, LABEL_WIDTH), transitions: [] };
}
