// Most of a file that has lost its end is still valid YAML, whose absent fields would quietly take their defaults.

/** By class id: a field that Unity 5 and later always write near the object's end, or in each entry of its last list. */
const CLOSING_FIELDS: Record<string, { field: string; list?: string } | undefined> = {
  74: { field: 'm_Events' },
  91: { field: 'm_SyncedLayerAffectsTiming', list: 'm_AnimatorLayers' },
  206: { field: 'm_BlendType' },
  221: { field: 'm_OverrideClip', list: 'm_Clips' },
  319: { field: 'm_Weight', list: 'm_Elements' },
  1101: { field: 'm_CanTransitionToSelf' },
  1102: { field: 'm_Tag' },
  1107: { field: 'm_DefaultState' },
  1109: { field: 'm_IsExit' },
};

/** An object's text, after its `--- !u!` line. */
export interface ObjectText {
  classId: string;
  body: string;
}

/** The way out of a file that is cut short or damaged. */
export const RESTORE = 'Restore the file from version control, or save it again in Unity.';

/**
 * The field before which a file's last object stops, if the file seems cut there. `sibling` is another object of its
 * class. People and other tools leave fields out, so it is `sure` only of what Unity itself wrote.
 */
export function missingEnd(
  last: ObjectText,
  sibling: ObjectText | undefined,
): { field: string; sure: boolean } | undefined {
  const bodies = [last.body, sibling?.body ?? ''];
  if (!bodies.some((body) => body.includes('m_ObjectHideFlags'))) return undefined;
  const isUnitys = bodies.some((body) => /m_(?:CorrespondingSourceObject|PrefabParentObject):/.test(body));
  const field = missingClosingField(last) ?? (isUnitys ? missingBeside(last.body, bodies[1]) : undefined);
  return field === undefined ? undefined : { field, sure: isUnitys || !last.body.endsWith('\n') };
}

function missingClosingField({ classId, body }: ObjectText): string | undefined {
  const { field, list } = CLOSING_FIELDS[classId] ?? {};
  if (field === undefined) return undefined;
  // Unity 4's controllers have another layout, and get a message of their own.
  if (/^ +m_(?:Layers|AnimatorEvents):/m.test(body)) return undefined;
  if (list !== undefined && !body.includes(`${list}:`)) return list;
  if (list !== undefined && body.includes(`${list}: []`)) return undefined;
  const at = body.indexOf(`${field}:`, list === undefined ? 0 : body.lastIndexOf('\n  -'));
  return at === -1 || (field !== 'm_Tag' && body.slice(at + field.length + 1).trim() === '') ? field : undefined;
}

/** Later versions of Unity add fields after the closing one, and write the same for every object of a class. */
function missingBeside(body: string, sibling: string): string | undefined {
  const [own, usual] = [body, sibling].map((text): string[] => text.match(/(?<=^ {2})\w{1,100}(?=:)/gm) ?? []);
  return own.every((key, index) => key === usual[index]) ? usual[own.length] : undefined;
}
