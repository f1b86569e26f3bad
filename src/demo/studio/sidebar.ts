import { setHeroModel } from '../arena/hero-model.js';
import { download } from '../../studio/files/download.js';
import { button, element } from '../element.js';
import { clipMenus } from './clip-menus.js';
import { rolesOf } from '../../studio/work/clip-names.js';
import { withCuts } from '../../studio/files/load-controller.js';
import { meshList } from './mesh-list.js';
import { parameterControls, type Settings } from './parameter-controls.js';
import type { Work, Workbench } from '../../studio/work/workbench.js';

const TABS = ['Controls', 'Clips', 'Meshes', 'Warnings'] as const;
type Tab = (typeof TABS)[number];

/** The column of files, controls and actions. Call `refresh` after the workbench changes. */
export function createSidebar(
  bench: Workbench,
  intake: HTMLElement,
  change: (action: () => void) => void,
): { element: HTMLElement; refresh(): void } {
  const tabs = TABS.map((name) => {
    const count = element('span', { class: 'studio-count' });
    const tab = button(name, () => select(name), { role: 'tab', id: `studio-${name}` });
    tab.append(count);
    return {
      name,
      tab,
      count,
      page: element('div', { role: 'tabpanel', class: 'studio-page', 'aria-labelledby': tab.id }),
    };
  });
  const [controls, clips, meshes, warnings] = tabs;
  function select(chosen: Tab): void {
    for (const { name, tab, page } of tabs) {
      tab.ariaSelected = String(name === chosen);
      page.hidden = name !== chosen;
    }
  }
  select('Controls');

  const modelName = element('b', { 'data-testid': 'studio-model' });
  const controllerName = element('b', { 'data-testid': 'studio-controller' });
  const reset = button('Reset', () => change(() => bench.reset()), {
    title: 'Go back to the built-in knight and its starter',
  });
  const starter = button('Use starter', () => change(() => bench.change({ loaded: undefined, choices: new Map() })), {
    title: "Replace the controller with one proposed from the model's clip names",
  });
  const settings: Settings = new Map();
  const choose = (wanted: string, name: string | undefined): void =>
    change(() => bench.change({ choices: new Map(bench.work.choices).set(wanted, name) }));
  let shown: Work | undefined;

  function refresh(): void {
    const { work, fitting } = bench;
    const { character, loaded } = work;
    // The menus are left alone after a choice in one of them, so that it keeps its place and the focus.
    if (character !== shown?.character || loaded !== shown.loaded) {
      settings.clear();
      clips.page.replaceChildren(...unityControls(), ...clipMenus(fitting.matches, fitting.names, choose));
      meshes.page.replaceChildren(...meshList(character.model));
    }
    shown = work;
    controls.page.replaceChildren(...parameterControls(fitting, settings));
    modelName.title = modelName.textContent = character.name;
    controllerName.title = controllerName.textContent = loaded?.name ?? 'Starter, from clip names';
    reset.hidden = character.builtIn === true;
    starter.hidden = !loaded;

    const notes = [...character.notes, ...fitting.notes, ...(loaded?.warnings ?? [])];
    const list = element('ul', { class: 'studio-warnings' });
    for (const note of notes) list.append(element('li', {}, note));
    warnings.page.replaceChildren(
      notes.length > 0 ? list : element('p', { class: 'muted' }, 'Nothing was left out or changed.'),
    );
    warnings.count.textContent = String(notes.length || '');
    clips.count.textContent = String(
      fitting.matches.filter(({ name, guess }) => guess || name === undefined).length || '',
    );
  }

  /** What applies only to clips from a Unity project. */
  function unityControls(): HTMLElement[] {
    const { loaded } = bench.work;
    const { imported } = bench.fitting;
    const made: HTMLElement[] = [];
    if (loaded?.cuts) {
      const box = element('input', { type: 'checkbox' });
      box.checked = loaded.cuts.on;
      box.addEventListener('change', () => {
        change(() => bench.change({ loaded: withCuts(loaded, box.checked), choices: new Map() }));
        clips.page.querySelector('input')?.focus();
      });
      made.push(element('label', { class: 'studio-mesh' }, box, 'Cut whole takes as Unity does'));
    }
    if (imported.length > 0) {
      const saveClips = (): void =>
        download(`${stem()}.clips.json`, `${JSON.stringify(imported)}\n`, 'application/json');
      made.push(element('div', { class: 'toolbar' }, button('Download .anim clips', saveClips)));
    }
    return made;
  }

  function stem(): string {
    return (bench.work.loaded?.name ?? 'starter').replace(/(?:\.(?:override)?controller)?(?:\.json)?$/i, '');
  }

  function save(): void {
    download(`${stem()}.controller.json`, `${JSON.stringify(bench.fitting.controller, null, 2)}\n`, 'application/json');
  }

  function play(): void {
    const { character, loaded, choices } = bench.work;
    const roles = rolesOf(character.clips);
    // A correction to the starter says which clip really plays that part.
    for (const [role, name] of loaded ? [] : Object.entries(roles))
      Object.assign(roles, { [role]: choices.get(name) ?? name });
    const name = character.name.replace(/\..*/, '');
    setHeroModel(character.builtIn ? undefined : { model: character.model, clips: character.clips, roles, name });
    location.hash = '#arena';
  }

  const row = (label: string, ...rest: HTMLElement[]): HTMLElement =>
    element('div', { class: 'studio-file' }, element('span', { class: 'muted' }, label), ...rest);
  return {
    refresh,
    element: element(
      'aside',
      { class: 'studio-side' },
      element(
        'div',
        { class: 'studio-files' },
        intake,
        row('Model', modelName, reset),
        row('Controller', controllerName, starter),
      ),
      element('div', { role: 'tablist', class: 'studio-tabs' }, ...tabs.map(({ tab }) => tab)),
      ...tabs.map(({ page }) => page),
      element(
        'div',
        { class: 'studio-actions' },
        button('Download JSON', save),
        button('Play in the Arena', play, { class: 'primary' }),
      ),
    ),
  };
}
