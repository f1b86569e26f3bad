import { type Controller, parseController } from 'framechart/three';
import { Group } from 'three';
import { type Address, type History, isSame, renamedClips } from '../../controller/edits/index.js';
import type { Setup } from '../files/character-file.js';
import { isJson } from '../files/studio-file.js';
import { type Character, hideMeshes } from './character.js';
import { type CharacterSheet, isSameSetup, newCharacterSheet } from './character-sheet.js';
import { adopted, type ClipMatch, type Fitting, fitController } from './fitting.js';
import { rebaseDraft, rebaseSetup } from './rebasing.js';
import { type Place, type Selection, settle } from './selection.js';
import { type Draft, isEdited, isUntouched, newSheet, type Sheet } from './sheet.js';
import { starterController } from './starter.js';
import { nextStep, nextTime, rebasedFuture, stepped, type UndoDirection, withChange, withEdit } from './steps.js';

/** What plays until there is a model. */
export const NO_CHARACTER: Character = { name: 'None yet', model: new Group(), clips: [], notes: [], builtIn: true };

/** How an edit is recorded. */
export interface EditOptions {
  /** Edits with the same gesture, such as those of one drag, are one step. */
  gesture?: object;
  /** It moves boxes and nothing else, so the character need not hear of it. */
  layoutOnly?: boolean;
  /** Where to be afterward. */
  place?: Partial<Place>;
}

/** The paths of a controller and a character. A job that waits its turn keeps those that it was asked for. */
export interface OpenPaths {
  readonly controller: string;
  readonly character: string;
}

/** The open controllers and characters, their histories and the selection. An edit takes effect only once it is known to be valid. */
export class Editor {
  readonly sheets = new Map<string, Sheet>();
  sheet: Sheet;
  characterSheet = newCharacterSheet();
  readonly characters = new Map([['', this.characterSheet]]);
  place: Place = { layer: 0, path: [] };
  /** What went wrong in the last thing that the user did. */
  problems: readonly string[] = [];
  /** Counts changes, for React. */
  revision = 0;
  /** Counts the times that the graph has become another picture, which the view then fits. */
  opened = 0;
  #character: Character;
  #gesture: object | undefined;
  #fitted: { inputs: unknown[]; fitting: Fitting } | undefined;
  readonly #playsAs = new WeakMap<Controller, Controller>();
  readonly #listeners = new Set<() => void>();

  constructor(character: Character) {
    this.#character = character;
    this.sheet = newSheet('', starterController(character));
    this.sheets.set('', this.sheet);
  }

  readonly subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };

  get shown(): OpenPaths {
    return { controller: this.sheet.path, character: this.characterSheet.path };
  }

  /** Two documents as they are now, on show or not. */
  sheetsOf({ controller, character }: OpenPaths): [Sheet, CharacterSheet] {
    const [sheet, characterSheet] = [this.sheets.get(controller), this.characters.get(character)];
    if (sheet && characterSheet) return [sheet, characterSheet];
    throw new Error(`Nothing was written: ${sheet ? character : controller} has been closed or renamed since.`);
  }

  get draft(): Draft {
    return this.sheet.history.present;
  }

  get controller(): Controller {
    return this.draft.controller;
  }

  /** What the character is to be made from. `character` follows once its files have been loaded. */
  get setup(): Setup {
    return this.characterSheet.history.present;
  }

  get character(): Character {
    return this.#character;
  }

  /** The controller on the character. It stays the same object while only boxes move. */
  get fitting(): Fitting {
    const [{ controller }, { choices }] = [this.draft, this.setup];
    const inputs = [this.#playsAs.get(controller) ?? controller, this.#character, choices, this.sheet.clips] as const;
    if (!this.#fitted || inputs.some((input, at) => input !== this.#fitted?.inputs[at])) {
      this.#fitted = { inputs: [...inputs], fitting: fitController(...inputs) };
    }
    return this.#fitted.fitting;
  }

  /** Tells every listener that something has changed. */
  changed(): void {
    this.place = settle(this.controller, this.place);
    hideMeshes(this.#character, this.setup.hiddenMeshes.get(this.#character.path ?? '') ?? []);
    this.revision++;
    for (const listener of this.#listeners) listener();
  }

  report(problems: readonly string[]): void {
    this.problems = problems;
    this.changed();
  }

  /** Puts another character under the controller. A starter that nobody has edited is proposed again, for its clips. */
  setCharacter(character: Character): void {
    this.#character = character;
    const starter = this.sheets.get('') as Sheet;
    const controller = starterController(character);
    if (!isEdited(starter) && JSON.stringify(controller) !== JSON.stringify(starter.saved)) {
      const present = { ...starter.history.present, controller };
      const future = rebasedFuture(starter.history, present, rebaseDraft);
      const fresh = { ...starter, saved: controller, history: { ...starter.history, present, future } };
      this.sheets.set('', fresh);
      if (this.sheet === starter) this.sheet = fresh;
    }
    this.changed();
  }

  /** Shows a sheet, or a new state of the one that is shown. The others keep their unsaved work. */
  show(sheet: Sheet): void {
    const old = this.sheets.get(sheet.path);
    if (sheet.path !== this.sheet.path) {
      this.place = { layer: 0, path: [] };
      this.opened++;
    }
    this.sheet = sheet;
    this.sheets.set(sheet.path, sheet);
    if (old && old.saved !== sheet.saved && !isJson(sheet.path)) {
      // A .meta file gives a clip its real name, and the correction follows it there.
      const { choices } = this.setup;
      const moved = [...renamedClips(old.saved, sheet.saved)].flatMap(([from, to]) => {
        const choice = choices.get(from);
        return choice ? [[to, choice] as const] : [];
      });
      this.#changeSetup('Reload', { choices: new Map([...choices, ...moved]) }, nextStep(sheet.history, 'undo')?.time);
    }
    this.changed();
  }

  /** As `show`, for a character. */
  showCharacter(sheet: CharacterSheet): void {
    this.#setCharacterSheet(sheet);
    this.changed();
  }

  /** Forgets an open document that has a path, and all its history. */
  close(path: string): void {
    for (const sheets of [this.sheets, this.characters]) sheets.delete(path);
    if (this.sheet.path === path) this.show(this.sheets.get('') as Sheet);
    if (this.characterSheet.path === path) this.showCharacter(this.characters.get('') as CharacterSheet);
  }

  /** Edits the character. */
  editSetup(label: string, change: (setup: Setup) => Partial<Setup>): void {
    const { setup, characterSheet: sheet } = this;
    const next = { ...setup, ...change(setup) };
    if (isSameSetup(next, setup)) return;
    this.#gesture = undefined;
    this.problems = [];
    this.showCharacter({ ...sheet, history: withEdit(sheet.history, label, next, nextTime()) });
  }

  /** Changes the character along with its files, and keeps the redo steps. A guess at one that nobody has touched is no step. */
  changeSetup(label: string, change: Partial<Setup>, isGuess = false): void {
    const { characterSheet: sheet } = this;
    if (isGuess && sheet.path === '' && isUntouched(sheet)) {
      this.#setCharacterSheet({
        ...newCharacterSheet('', { ...this.setup, ...change }),
        saved: { ...sheet.saved, ...change },
      });
    } else this.#changeSetup(label, change);
    this.changed();
  }

  /** Goes to a machine, or selects something in the one that is shown. */
  go(place: Partial<Place>): void {
    this.place = { ...this.place, selection: undefined, ...place };
    this.changed();
  }

  select(selection: Selection | undefined): void {
    this.go({ selection });
  }

  /** Shows a state or sub-machine, selected, in the machine that holds it. */
  reveal({ layer, path }: Address): void {
    this.go({
      layer,
      path: path.slice(0, -1),
      selection: path.length > 0 ? { kind: 'states', names: path.slice(-1) } : undefined,
    });
  }

  /** Makes an edit, and says whether it could be made. If not, `problems` says why, and nothing has changed. */
  edit(label: string, change: (controller: Controller) => Controller, options: EditOptions = {}): boolean {
    return this.editDraft(label, ({ controller }) => ({ controller: change(controller) }), options);
  }

  /** As `edit`, for any part of the draft. */
  editDraft(
    label: string,
    change: (draft: Draft) => Partial<Draft>,
    { gesture, layoutOnly, place }: EditOptions = {},
  ): boolean {
    const { draft, sheet } = this;
    let next: Draft;
    try {
      const part = change(draft);
      next = Object.entries(part).every(([key, value]) => draft[key as keyof Draft] === value)
        ? draft
        : { ...draft, ...part };
      if (layoutOnly) this.#playsAs.set(next.controller, this.#playsAs.get(draft.controller) ?? draft.controller);
      else if (next.controller !== draft.controller) parseController(next.controller);
    } catch (error) {
      this.report([(error as Error).message]);
      return false;
    }
    const history = withEdit(sheet.history, label, next, nextTime(), !!gesture && gesture === this.#gesture);
    if (next !== draft) this.#gesture = gesture;
    this.problems = [];
    if (place) this.place = { ...this.place, ...place };
    this.show({ ...sheet, history });
    return true;
  }

  /** Says which of the model's clips plays for one of the controller's, or that none does. */
  choose(wanted: string, name: string | null): void {
    this.editSetup('Match clip', ({ choices }) => {
      const others = choices.get(wanted)?.filter((each) => each !== name && each !== null) ?? [];
      return { choices: new Map(choices).set(wanted, [name, ...others]) };
    });
  }

  /** Writes the model's names for some matches into the controller. It keeps the redo steps, since an export does it too. */
  adoptMatches(matches: readonly ClipMatch[], shown = this.shown): void {
    const [sheet, character] = this.sheetsOf(shown);
    const [draft, setup] = [sheet.history.present, character.history.present];
    const { controller, choices } = adopted(draft.controller, setup.choices, matches);
    if (isSame(controller, draft.controller)) return;
    const [label, time] = ["Use the model's clip names", nextTime()];
    this.#gesture = undefined;
    this.#changeSetup(label, { choices }, time, character);
    const next = { ...sheet, history: withChange(sheet.history, label, { ...draft, controller }, rebaseDraft, time) };
    this.sheets.set(sheet.path, next);
    if (sheet.path === this.sheet.path) this.sheet = next;
    this.changed();
  }

  /** As `edit`, for one that names a clip of the model. That clip must then play, though its name was matched to another. */
  editWithClip(
    label: string,
    clip: string,
    change: (controller: Controller) => Controller,
    options: EditOptions = {},
  ): boolean {
    if (!this.setup.choices.has(clip)) return this.edit(label, change, options);
    const chosen = this.fitting.matches.filter((match) => match.chosen);
    const { controller, choices } = adopted(this.controller, this.setup.choices, chosen);
    if (!this.edit(label, () => change(controller), options)) return false;
    const rest = new Map([...choices].filter(([wanted]) => wanted !== clip));
    this.#changeSetup(label, { choices: rest }, nextStep(this.sheet.history, 'undo')?.time);
    this.changed();
    return true;
  }

  /** The step that undo or redo would take: the later of the controller's and the character's. */
  nextStep(way: UndoDirection): { label: string; time?: number; clashes?: boolean } | undefined {
    const [own, other] = [nextStep(this.sheet.history, way), nextStep(this.characterSheet.history, way)];
    return own && (own.time ?? 0) >= (other?.time ?? 0) ? own : other;
  }

  /** Undoes the last edit, or redoes the last that was undone. One that changed both documents is one step. */
  step(way: UndoDirection): void {
    const next = this.nextStep(way);
    if (!next) return;
    const time = nextTime();
    const taken = <T>(history: History<T>): History<T> => {
      const own = nextStep(history, way);
      return own && own.time === next.time ? stepped(history, way, time) : history;
    };
    this.#gesture = undefined;
    this.problems = next.clashes
      ? [`"${next.label}" clashes with what has been loaded since, and has replaced some of it. Undo brings that back.`]
      : [];
    this.#setCharacterSheet({ ...this.characterSheet, history: taken(this.characterSheet.history) });
    this.show({ ...this.sheet, history: taken(this.sheet.history) });
  }

  #setCharacterSheet(sheet: CharacterSheet): void {
    this.characterSheet = sheet;
    this.characters.set(sheet.path, sheet);
  }

  #changeSetup(label: string, change: Partial<Setup>, time?: number, sheet = this.characterSheet): void {
    const next = { ...sheet.history.present, ...change };
    if (isSameSetup(next, sheet.history.present)) return;
    const changed = { ...sheet, history: withChange(sheet.history, label, next, rebaseSetup, time) };
    this.characters.set(sheet.path, changed);
    if (sheet.path === this.characterSheet.path) this.characterSheet = changed;
  }
}
