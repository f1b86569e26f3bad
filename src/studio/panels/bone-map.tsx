import { type ReactNode, useEffect, useMemo, useState } from 'react';
import type { Object3D } from 'three';
import { HUMANOID_BONES, type HumanoidBone } from '../../controller/edits/index.js';
import { useStudio } from '../context.js';
import { Button, Menu, named } from '../fields.js';
import type { NamedBones } from '../files/character-file.js';
import { loadRig } from '../files/load-model.js';
import { ofKind } from '../files/studio-file.js';
import { jointNodes } from '../work/character.js';
import { bonesOf } from '../work/fitting.js';

/** Which node is which humanoid bone, in the model or in a clip file's own rig. A correction retargets the clips again. */
export function BoneMap(): ReactNode {
  const { bench, editor, player } = useStudio();
  const { library } = bench;
  const { model: modelPath, clipFiles } = editor.setup;
  const [other, setOther] = useState<{ path: string; model: Object3D }>();
  const [active, setActive] = useState<HumanoidBone>();
  // A rig in which no humanoid is found needs several bones named before the map can be used.
  const [pending, setPending] = useState<NamedBones>({});
  const path = other?.path ?? modelPath;
  const model = other?.model ?? editor.character.model;
  const kept = editor.setup.bones.get(path as string);
  const found = useMemo(() => bonesOf(model, { bones: kept }), [model, kept]);
  const given = { ...kept, ...pending };
  const nameOf = (bone: HumanoidBone): string | null =>
    (bone in given ? given[bone] : typeof found !== 'string' && found[bone]?.name) || null;
  const nodes = useMemo(() => named([...new Set(jointNodes(model).map(({ name }) => name))]), [model]);
  // Beside its label, each of Mixamo's bones would read "mixamorig…".
  const hasLongNames = HUMANOID_BONES.some((bone) => (nameOf(bone)?.length ?? 0) > 12);

  const store = (bones: NamedBones | undefined): void => {
    setPending({});
    editor.editSetup('Edit bone map', (setup) => ({
      bones: new Map([
        ...[...setup.bones].filter(([each]) => each !== path),
        ...(bones ? [[path as string, bones] as const] : []),
      ]),
    }));
  };
  const assign = (bone: HumanoidBone, name: string | null): void => {
    const next = {
      ...Object.fromEntries(Object.entries(given).filter(([, taken]) => taken === null || taken !== name)),
      [bone]: name,
    };
    const result = bonesOf(model, { bones: next });
    if (typeof result !== 'string') store(next);
    else {
      if (name !== null) setPending(next);
      editor.report([
        `${result.replace(/ If it is one, .*/, '')}${name === null ? '' : ' Go on naming bones until it is one.'}`,
      ]);
    }
  };
  useEffect(() => {
    if (other || modelPath === undefined) return undefined;
    player.picking = active ? { joint: nameOf(active), pick: (name) => assign(active, name) } : {};
    return () => {
      player.picking = undefined;
    };
  });
  const look = (next: string | undefined): unknown =>
    bench.run(async () => {
      const { files } = library;
      const file = next === modelPath ? undefined : files.get(next as string);
      setPending({});
      setOther(file && { path: file.path, model: (await loadRig(file, ofKind('side', files.values()))).model });
      return [];
    });

  if (modelPath === undefined)
    return <p className="studio-quiet">Here you correct the bone map of a model of your own. Drop one first.</p>;
  return (
    <>
      <Menu label="Rig of" value={path} options={named([modelPath, ...clipFiles])} onChange={look} />
      <p className="studio-quiet">
        {typeof found === 'string'
          ? found.replace(/ If it is one, .*/, ' If it is one, name its hips, head, arms and legs.')
          : other
            ? "The picture shows the model, so choose this rig's bones from the menus."
            : 'Choose a row to see its bone in the picture, and click another joint there to correct it.'}
      </p>
      {Object.keys(given).length > 0 && <Button onClick={() => store(undefined)}>Drop the corrections</Button>}
      {HUMANOID_BONES.map((bone) => (
        <div
          key={bone}
          className={`studio-field studio-bone${hasLongNames ? ' long' : ''}`}
          data-match={bone in given ? 'guess' : 'sure'}
          onFocusCapture={() => setActive(bone)}
        >
          <Button
            className="studio-item"
            tabIndex={-1}
            title={bone}
            aria-pressed={bone === active}
            onClick={() => setActive(bone)}
          >
            <span>{bone}</span>
          </Button>
          <Menu<string | null>
            bare
            label={`Bone for ${bone}`}
            value={nameOf(bone)}
            options={[[null, '(None)'], ...nodes]}
            onChange={(name) => assign(bone, name)}
          />
        </div>
      ))}
    </>
  );
}
