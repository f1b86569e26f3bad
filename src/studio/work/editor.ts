import { type Controller, parseController } from 'framechart/three';
import { Group } from 'three';
import { type Address, record, redo, undo } from '../../controller/edits/index.js';
import type { Character } from './character.js';
import { type ClipMatch, type Fitting, fitController, withMatches } from './fitting.js';
import { type Place, type Selection, settle } from './selection.js';
import { type Draft, isEdited, newSheet, type Sheet } from './sheet.js';
import { starterController } from './starter.js';

/** What plays until there is a model. */
export const NOBODY: Character = { name: 'None yet', model: new Group(), clips: [], notes: [], builtIn: true };

/** How an edit is recorded. */
export interface EditOptions {
  /** Edits with the same gesture, such as those of one drag, are one step. */
  gesture?: object;
  /** It moves boxes and nothing else, so the character need not hear of it. */
  layoutOnly?: boolean;
  /** Where to be afterward. */
  place?: Partial<Place>;
}

/** The open controllers, their histories and the selection. An edit takes effect only once it is known to be valid. */
export class Editor {
  readonly sheets = new Map<string, Sheet>();
  sheet: Sheet;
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

  get draft(): Draft {
    return this.sheet.history.present;
  }

  get controller(): Controller {
    return this.draft.controller;
  }

  get character(): Character {
    return this.#character;
  }

  /** The controller on the character. It stays the same object while only boxes move. */
  get fitting(): Fitting {
    const { controller, choices } = this.draft;
    const inputs = [this.#playsAs.get(controller) ?? controller, this.#character, choices, this.sheet.clips] as const;
    if (!this.#fitted || inputs.some((input, at) => input !== this.#fitted?.inputs[at])) {
      this.#fitted = { inputs: [...inputs], fitting: fitController(...inputs) };
    }
    return this.#fitted.fitting;
  }

  /** Tells every listener that something has changed. */
  changed(): void {
    this.place = settle(this.controller, this.place);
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
      const fresh = {
        ...starter,
        saved: controller,
        history: { past: [], present: { ...starter.history.present, controller }, future: [] },
      };
      this.sheets.set('', fresh);
      if (this.sheet === starter) this.sheet = fresh;
    }
    this.changed();
  }

  /** Shows a sheet, or a new state of the one that is shown. The others keep their unsaved work. */
  show(next: Sheet): void {
    let sheet = next;
    if (sheet.path !== this.sheet.path) {
      this.place = { layer: 0, path: [] };
      this.opened++;
      // Bone maps belong to the models, so they come along.
      const { bones } = this.draft;
      const { past, present, future } = sheet.history;
      const carry = (steps: typeof past): typeof past =>
        steps.map((step) => ({ ...step, document: { ...step.document, bones } }));
      sheet = { ...sheet, history: { past: carry(past), present: { ...present, bones }, future: carry(future) } };
    }
    this.sheet = sheet;
    this.sheets.set(sheet.path, sheet);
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
    const history = record(sheet.history, label, next, !!gesture && gesture === this.#gesture);
    if (next !== draft) this.#gesture = gesture;
    this.problems = [];
    if (place) this.place = { ...this.place, ...place };
    this.show({ ...sheet, history });
    return true;
  }

  /** Says which of the model's clips plays for one of the controller's, or that none does. */
  choose(wanted: string, name: string | null): void {
    this.editDraft('Match clip', ({ choices }) => {
      const others = choices.get(wanted)?.filter((each) => each !== name && each !== null) ?? [];
      return { choices: new Map(choices).set(wanted, [name, ...others]) };
    });
  }

  /** Writes the model's names for some matches into the controller. */
  adopt(which: (match: ClipMatch) => boolean, gesture?: object): void {
    const matches = this.fitting.matches.filter(
      (match) => match.name !== undefined && match.name !== match.wanted && which(match),
    );
    if (matches.length === 0) return;
    const settled = new Set(matches.flatMap(({ wanted, name }) => [wanted, name]));
    const change = ({ controller, choices }: Draft): Partial<Draft> => ({
      controller: withMatches(controller, matches),
      choices: new Map([...choices].filter(([wanted]) => !settled.has(wanted))),
    });
    this.editDraft("Use the model's clip names", change, { gesture });
  }

  /** As `edit`, for one that names a clip of the model. That clip must then play, though its name was matched to another. */
  editWithClip(
    label: string,
    clip: string,
    change: (controller: Controller) => Controller,
    options: EditOptions = {},
  ): boolean {
    const gesture = {};
    if (!this.draft.choices.has(clip)) return this.edit(label, change, options);
    this.adopt(({ chosen }) => !!chosen, gesture);
    const rest = new Map([...this.draft.choices].filter(([wanted]) => wanted !== clip));
    return this.editDraft(label, ({ controller }) => ({ controller: change(controller), choices: rest }), {
      ...options,
      gesture,
    });
  }

  /** Undoes the last edit, or redoes the last that was undone. */
  step(way: 'undo' | 'redo'): void {
    this.#gesture = undefined;
    this.problems = [];
    this.show({ ...this.sheet, history: (way === 'undo' ? undo : redo)(this.sheet.history) });
  }
}
