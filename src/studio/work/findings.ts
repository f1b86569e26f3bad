import { check } from 'framechart/inspect';
import type { Controller } from 'framechart/three';
import { type Address, memberAt, type TransitionAddress } from '../../controller/edits/index.js';

/** One of the checker's findings, with what it is about. */
export interface Remark {
  readonly severity: 'error' | 'warning' | 'info';
  /** The whole message, which says where. */
  readonly message: string;
  /** The message without that. */
  readonly text: string;
  readonly state?: Address;
  readonly transition?: TransitionAddress;
  readonly parameter?: string;
}

const LISTS = {
  transition: 'transitions',
  'Exit route': 'transitions',
  'Entry route': 'entry',
  'Any State transition': 'anyState',
} as const;

/** Runs the checker, and finds the state, transition or parameter that each finding concerns. */
export function remarksOn(controller: Controller): Remark[] {
  return check(controller).map(({ code, severity, chart, path, message }) => {
    const state = path.length > 0 ? `, state "${path.join('.')}"` : '';
    const text = message.replace(
      code === 'UNUSED_PARAMETER' ? `Parameter "${path[0]}": ` : `Layer "${chart}"${state}: `,
      '',
    );
    const remark = { severity, message, text: text.replace(/^./, (letter) => letter.toUpperCase()) };
    if (code === 'UNUSED_PARAMETER') return { ...remark, parameter: path[0] };
    const layer = controller.layers.findIndex(
      (each) => each.name === chart && !each.sync && (path.length === 0 || memberAt(each, path)),
    );
    const [, list, number] = /^(transition|Exit route|Entry route|Any State transition) (\d+) /.exec(text) ?? [];
    if (!list) return { ...remark, state: { layer, path } };
    return {
      ...remark,
      transition: { layer, path, list: LISTS[list as keyof typeof LISTS], index: Number(number) - 1 },
    };
  });
}

/** Messages that differ only in the names that they hold. */
export interface MessageGroup<T> {
  /** What they have in common. */
  readonly title: string;
  readonly items: T[];
}

/** Groups messages by what they say, whichever layers, states, files and clips they say it of. */
export function grouped<T extends { message: string }>(items: readonly T[]): MessageGroup<T>[] {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const title = item.message
      .replace(/"[^"]*"/g, '…')
      .replace(/…(?:, …)+(?: and \d+ more)?/g, '…')
      .replace(/^(?:Layer …(?:, states? …)?|Parameter …|[^:]+\.\w+): /, '')
      .replace(/ \((?:[0-9a-f]{32}[^)]*|to [^)]*)\)|(?<=transition|route) \d+/g, '');
    if (!groups.get(title)?.push(item)) groups.set(title, [item]);
  }
  return [...groups].map(([title, members]) => ({
    title: title.replace(/^./, (letter) => letter.toUpperCase()),
    items: members,
  }));
}
