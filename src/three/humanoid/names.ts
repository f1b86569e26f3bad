import { best } from '../../runtime/best.js';
import { inEnglish } from './japanese.js';
import { below, gap, lineage, type NeutralJoint } from './joints.js';

/** An arm or a leg: its upper bone, its lower bone, and the hand or foot. */
export type LimbName = [NeutralJoint, NeutralJoint, NeutralJoint];

/** As a humanoid bone's name starts. */
export type Side = 'left' | 'right';

// Longer words come first, so that the "r" of "upperarm" is never read as a side.
const PARTS = {
  upperArm: 'upperarm|uparm|armupper|humerus|shldr|bicep',
  lowerArm: 'forearm|lowerarm|low?arm|armlower|elbow|radius',
  upperLeg: 'upperleg|upleg|legupper|thigh|femur',
  lowerLeg: 'lowerleg|low?leg|leglower|shin|calf|knee|tibia',
  hand: 'hand|wrist',
  foot: 'foot|ankle',
  toes: 'toebase|toes?|ball',
  collar: 'clavicle|collar(?:bone)?',
  shoulder: 'shoulder',
  arm: 'arm',
  leg: 'leg',
  hips: 'hips?|pelvis',
  neck: 'neck(?:lower)?',
  head: 'head',
  eye: 'eye',
  jaw: 'jaw(?:root)?',
};
type PartName = keyof typeof PARTS;

const NAME = new RegExp(
  `(l|r)??(?:(${Object.values(PARTS).join(')|(')}))(?:bend|stretch|joint|jnt|bone|bind|skin|def|x|m|c|j)*(l|r|left|right)?$`,
);

/** Words that mark a bone that only serves the rig. */
const HELPER = / (ik|fk|pole|target|ctrl|control|mch|org|twist|roll|tweak|normalized|end|nub|socket|dummy|shadow) /;

/** A name's words, in lower case, each with a space on both sides. */
export function wordsOf({ node }: NeutralJoint): string {
  return ` ${(inEnglish(node.name).match(/[A-Z]?[a-z]+|[A-Z]+?(?=[LR]?(?:[^A-Za-z]|$)|[A-Z][a-z])/g) ?? []).join(' ')} `.toLowerCase();
}

/** Whether a joint only spans the gap to a bone, whose name it has after underscores. MakeHuman's BVH files have these. */
export function isSpacer({ node, children, parent }: NeutralJoint): boolean {
  const name = node.name.replace(/^_+/, '');
  return name !== node.name && [...children, ...(parent?.children ?? [])].some((joint) => joint.node.name === name);
}

const meanings = new WeakMap<NeutralJoint, { part?: PartName; side?: Side; rank: number }>();

/** What a joint's name says that it is, and how likely it is to be the real bone rather than a control for it. */
export function meaningOf(joint: NeutralJoint): { part?: PartName; side?: Side; rank: number } {
  let meaning = meanings.get(joint);
  if (meaning) return meaning;
  const { name } = joint.node;
  const words = wordsOf(joint);
  const [, before, ...groups] = NAME.exec(words.replaceAll(' ', '')) ?? [];
  const after = groups.pop();
  const mark = (/left|right|(?<= )[lr](?= )/.exec(words)?.[0] ?? after ?? before)?.[0];
  meaning = {
    // Rigify numbers its spine all the way up.
    part: /spine\W?006$/.test(name) ? 'head' : (Object.keys(PARTS)[groups.findIndex(Boolean)] as PartName),
    side: mark ? (mark === 'l' ? 'left' : 'right') : undefined,
    rank:
      (words.includes(' def ') ? 2 : 0) -
      (HELPER.test(words) || isSpacer(joint) ? 4 : 0) +
      ('isBone' in joint.node ? 1 : 0),
  };
  meanings.set(joint, meaning);
  return meaning;
}

/** The likeliest of these joints to be a part, on a side if one is given. */
export function named(joints: readonly NeutralJoint[], part: PartName, side?: Side): NeutralJoint | undefined {
  const matches = joints.filter((joint) => meaningOf(joint).part === part && (!side || meaningOf(joint).side === side));
  return best(matches, (joint) => (meaningOf(joint).rank < 0 ? -Infinity : meaningOf(joint).rank));
}

/** Finds a limb from its middle joint, whose name varies least: "shoulder" and "leg" each mean two things. */
export function namedLimb(
  joints: readonly NeutralJoint[],
  side: Side,
  isArm: boolean,
  near: number,
): LimbName | undefined {
  const lower = isArm
    ? named(joints, 'lowerArm', side)
    : (named(joints, 'lowerLeg', side) ?? (named(joints, 'upperLeg', side) && named(joints, 'leg', side)));
  if (!lower) return;
  // A joint in the body's middle, such as a BVH file's "LHipJoint", only leads to the limb. Its twin stands on it.
  const hasTwinOn = (joint: NeutralJoint): boolean =>
    joints.some((other) => gap(joint, other) <= near && (meaningOf(other).side ?? side) !== side);
  const above = lineage(lower.parent)
    .filter((joint) => !/^(hips|shoulder)$/.test(meaningOf(joint).part ?? '') || !hasTwinOn(joint))
    .reverse();
  const parts: PartName[] = isArm ? ['upperArm', 'arm', 'shoulder'] : ['upperLeg', 'leg', 'hips'];
  const upper = parts.map((part) => named(above, part, side)).find(Boolean);
  const tip = isArm ? 'hand' : 'foot';
  // Of several palm bones, the middle finger's stands for the hand.
  const palm = lower.children.find((child) => below(child).some((joint) => wordsOf(joint).includes(' middle ')));
  // A foot that was animated by inverse kinematics often hangs from the root.
  const end =
    named(below(lower), tip) ?? named(joints, tip, side) ?? palm ?? best(lower.children, (child) => gap(child, lower));
  return upper && end && [upper, lower, isArm ? handAt(end, lower, near) : end];
}

/** The bone that has a wrist's whole turn. Some rigs twist in one joint, and bend in the next. */
function handAt(wrist: NeutralJoint, elbow: NeutralJoint, near: number): NeutralJoint {
  const hand = named(wrist.children, 'hand');
  if (hand?.children.length && gap(hand, wrist) < 0.6 * gap(wrist, elbow)) return hand;
  // Motion capture may bend in one base for all the fingers. With a skin, that would leave the thumb behind.
  const [base, ...others] = wrist.children.filter((joint) => / (fingers?|palm) /.test(wordsOf(joint)));
  return base?.children.length && !others.length && !wrist.isBound && gap(base, wrist) <= near ? base : wrist;
}
