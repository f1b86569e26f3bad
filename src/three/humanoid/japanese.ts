/** The words in MikuMikuDance's bone names. Longer ones come first: an ankle is a "leg neck", and toes are a "leg end". */
const WORDS: Record<string, string> = {
  キャンセル: 'Mch',
  つま先: 'Toe',
  人差指: 'Index',
  足先: 'Toe',
  足首: 'Ankle',
  手首: 'Wrist',
  ひじ: 'Elbow',
  ひざ: 'Knee',
  親指: 'Thumb',
  人指: 'Index',
  中指: 'Middle',
  薬指: 'Ring',
  小指: 'Little',
  あご: 'Jaw',
  左: 'Left',
  右: 'Right',
  肘: 'Elbow',
  膝: 'Knee',
  肩: 'Shoulder',
  腕: 'Arm',
  手: 'Hand',
  足: 'Leg',
  腰: 'Hips',
  首: 'Neck',
  頭: 'Head',
  目: 'Eye',
  顎: 'Jaw',
  捩: 'Twist',
  先: 'End',
};
const WORD = new RegExp(Object.keys(WORDS).join('|'), 'g');

/** A mark after a name. The skin follows the legs' copies that have a D or EX, and P and C only serve the shoulder. */
const MARKS: Record<string, string> = { D: 'Def', EX: 'Def', P: 'Mch', C: 'Mch', IK: 'Ik' };

/** A bone's name with its Japanese in English. A phrase with any other word, such as "head ornament", is left as it is. */
export function inEnglish(name: string): string {
  return name.normalize('NFKC').replace(/([\u3040-\u9fff]+)(EX|IK|[DPC])?/g, (all, phrase: string, mark = '') => {
    const words = phrase.replace(WORD, (word) => WORDS[word]);
    return /^\w+$/.test(words) ? `_${MARKS[mark] ?? ''}${words}` : all;
  });
}
