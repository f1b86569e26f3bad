import { element } from '../element.js';
import type { ClipMatch } from '../../studio/work/fitting.js';

/** For each clip that the controller names, a menu of the model's. Those that need a look come first. */
export function clipMenus(
  matches: readonly ClipMatch[],
  names: readonly string[],
  choose: (wanted: string, name: string | undefined) => void,
): HTMLElement[] {
  if (matches.length === 0) return [element('p', { class: 'muted' }, 'This controller plays no clips.')];
  const doubt = ({ name, guess }: ClipMatch): number => (name === undefined ? 2 : Number(guess));
  const rows = matches
    .toSorted((a, b) => doubt(b) - doubt(a))
    .map((match) => {
      const { wanted, name } = match;
      const offersNone = !names.includes(wanted);
      const options = [
        ...(offersNone ? [new Option('No match', '-1')] : []),
        ...names.map((own, index) => new Option(own, String(index))),
      ];
      const menu = element('select', { 'aria-label': `Clip for ${wanted}` }, ...options);
      menu.value = String(name === undefined ? -1 : names.indexOf(name));
      const row = element(
        'label',
        { class: 'studio-clip', 'data-match': ['sure', 'guess', 'none'][doubt(match)] },
        element('span', { title: wanted }, wanted),
        menu,
      );
      menu.addEventListener('change', () => {
        const chosen = names[Number(menu.value)] as string | undefined;
        row.dataset.match = chosen === undefined ? 'none' : 'sure';
        choose(wanted, chosen);
      });
      return row;
    });
  const key = 'Amber is a guess. Red has no match: the idle stands in for it here, and the JSON keeps its name.';
  return matches.some(doubt) ? [element('p', { class: 'muted' }, key), ...rows] : rows;
}
