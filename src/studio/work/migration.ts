// The browser's store as version 0.1.0 left it: each controller's steps held the clip matches and the bone maps too.
import { clipsOf, type History, renameClips, startHistory } from '../../controller/edits/index.js';
import { type Choices, NO_SETUP, type Setup } from '../files/character-file.js';
import type { CharacterSheet } from './character-sheet.js';
import { rebaseDraft } from './rebasing.js';
import { type Draft, isUntouched, type Sheet } from './sheet.js';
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

/**
 * A character has one match for a name, and each controller had its own. This gives the matches that all can share, and for
 * each controller the new clip names with which it plays what it did.
 */
function sharedChoices(sheets: readonly OldSheet[]): { shared: Choices; renames: Map<string, string>[] } {
  const drafts = sheets.map(({ history }) => history.present);
  const shared = new Map(drafts.flatMap(({ choices }) => [...choices]));
  for (;;) {
    const renames = drafts.map(({ controller, choices }) => {
      const names = new Map<string, string>();
      for (const wanted of clipsOf(controller)) {
        const name = choices.get(wanted)?.[0];
        if (name === shared.get(wanted)?.[0]) continue;
        names.set(wanted, name === null ? `${wanted} (no match)` : (name ?? wanted));
      }
      return names;
    });
    // A name that must now find its own clip can have no match, which may leave others to rename.
    const targets = renames.flatMap((names, at) =>
      [...names].map(([wanted, name]) => ({ name, isNone: drafts[at].choices.get(wanted)?.[0] === null })),
    );
    if (targets.some(({ name, isNone }) => !isNone && shared.delete(name))) continue;
    for (const { name, isNone } of targets) if (isNone) shared.set(name, [null]);
    return { shared, renames };
  }
}

/** What a store holds, in today's form. */
export function migrated(kept: ReadonlyMap<string, unknown>): ReadonlyMap<string, unknown> {
  if (!kept.has('cast') || kept.has('openCharacter')) return kept;
  const { seen, ...cast } = kept.get('cast') as OldCast;
  const sheets = [...kept].flatMap(([key, value]) => (key.startsWith('sheet:') ? (value as OldSheet) : []));
  const open = sheets.find(({ path }) => path === kept.get('open'));
  // A starter that is neither on show nor touched is only a proposal. The open controller comes last, so its matches stand.
  const others = sheets.filter((sheet) => sheet !== open && (sheet.path !== '' || !isUntouched(sheet)));
  const used = open ? [...others, open] : others;
  const { shared, renames } = sharedChoices(used);
  const last = open?.history.present.choices;
  const inherited = [...shared].filter(([wanted]) => !last?.has(wanted));
  const saved = { ...NO_SETUP, ...cast };
  const setupOf = ({ choices, bones }: OldDraft): Setup => ({
    ...saved,
    bones,
    choices: new Map([...inherited, ...[...choices].filter(([wanted]) => shared.has(wanted) || !last?.has(wanted))]),
  });
  const history = open ? historyOf(open.history, setupOf) : startHistory(saved);
  const character: CharacterSheet = { path: '', history, saved };

  const store = new Map(kept).set('seen', seen).set('openCharacter', '').set('character:', character);
  store.delete('cast');
  for (const sheet of sheets) {
    let own = historyOf(sheet.history, ({ controller, parts }): Draft => ({ controller, parts }));
    const controller = renameClips(own.present.controller, renames[used.indexOf(sheet)] ?? new Map());
    if (controller !== own.present.controller)
      own = withChange(own, "Use the model's clip names", { ...own.present, controller }, rebaseDraft);
    store.set(`sheet:${sheet.path}`, { ...sheet, history: own });
  }
  return store;
}
