// The browser's store as version 0.1.0 left it: each controller's steps held the clip matches and the bone maps too.
import { type History, renameClips, startHistory } from '../../controller/edits/index.js';
import { NO_SETUP, type Setup } from '../files/character-file.js';
import type { CharacterSheet } from './character-sheet.js';
import type { Draft, Sheet } from './sheet.js';
import { type TimedStep, withChange } from './steps.js';

type OldDraft = Draft & Pick<Setup, 'choices' | 'bones'>;
type OldSheet = Omit<Sheet, 'history'> & { history: History<OldDraft> };
type OldCast = Pick<Setup, 'model' | 'clipFiles'> & { seen: string[] };

const fingerprint = (value: unknown): string =>
  JSON.stringify(value, (_, each) => (each instanceof Map ? [...each] : each));

/** The history of one part of the drafts, without the steps that left it alone. The steps' times keep their order. */
function historyOf<T>({ past, present, future }: History<OldDraft>, partOf: (draft: OldDraft) => T): History<T> {
  const steps = (old: typeof past): TimedStep<T>[] => {
    const prints = [...old.map(({ document }) => document), present].map((draft) => fingerprint(partOf(draft)));
    return old.flatMap(({ label, document }, at) =>
      prints[at] === prints[at + 1] ? [] : { label, document: partOf(document), time: at + 1 },
    );
  };
  return { past: steps(past), present: partOf(present), future: steps(future) };
}

/** What a store holds, in today's form. */
export function migrated(kept: ReadonlyMap<string, unknown>): ReadonlyMap<string, unknown> {
  if (!kept.has('cast') || kept.has('openCharacter')) return kept;
  const { seen, ...cast } = kept.get('cast') as OldCast;
  const sheets = [...kept].flatMap(([key, value]) => (key.startsWith('sheet:') ? (value as OldSheet) : []));
  const open = sheets.find(({ path }) => path === kept.get('open'));
  const others = sheets.filter((sheet) => sheet !== open);
  const inherited = others.flatMap(({ history }) => [...history.present.choices]);
  const saved = { ...NO_SETUP, ...cast };
  const setupOf = ({ choices, bones }: OldDraft): Setup => ({
    ...saved,
    bones,
    choices: new Map([...inherited, ...choices]),
  });
  const history = open ? historyOf(open.history, setupOf) : startHistory(saved);
  const character: CharacterSheet = { path: '', history, saved };

  const store = new Map(kept).set('seen', seen).set('openCharacter', '').set('character:', character);
  store.delete('cast');
  for (const sheet of sheets) {
    let own = historyOf(sheet.history, ({ controller, parts }): Draft => ({ controller, parts }));
    // A character has one match for a name. A controller that had another takes that clip's name, as saving would have done.
    const overruled = [...sheet.history.present.choices].flatMap(([wanted, [name]]) =>
      name && name !== history.present.choices.get(wanted)?.[0] ? [[wanted, name] as const] : [],
    );
    const controller = renameClips(own.present.controller, new Map(overruled));
    if (controller !== own.present.controller)
      own = withChange(own, "Use the model's clip names", { ...own.present, controller });
    store.set(`sheet:${sheet.path}`, { ...sheet, history: own });
  }
  return store;
}
