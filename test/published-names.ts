// Each of these names is a promise to users. Add one on purpose, and remove none.
export const published = {
  '.': {
    values: `CoState FunctionState ParallelStates Condition Crowd FSM FrameLoop FramechartError Runner State StateBase StateMachine StateNode Transition
      clipPast frameSetup frameTypes fromCoroutine stateConfig timing`,
    types: `StateFunctions StateOptions TransitionOptions AnimatedState ClipNotice Coroutine Playing
      CrowdMember CrowdOptions FSMOptions FrameEvent FrameLoopOptions FrameMeta FrameOrder FramechartErrorCode
      OwnerOf RequestOf RunnerOptions Saved StateConfig StateId StateKeyOf StateMachineOptions StrictSetup Timing`,
  },
  './handrolled': {
    values: 'Condition FSM FramechartError State StateBase StateMachine StateNode Transition',
    types: 'FSMOptions FramechartErrorCode StateId StateMachineOptions',
  },
  './three': {
    values: 'Animator AnimatorCrowd humanoid retarget  aim lookAt plantFeet reach parseController',
    types: `AnimatorClipEvent AnimatorEventMap AnimatorFadeEvent AnimatorOptions AnimatorState AnimatorStateEvent BlendChild BlendTree
      ClipEvent Condition Controller CurrentState Layer Motion Parameter PlayOptions RootMotionOptions Route
      AnimatorCrowdMember AnimatorCrowdOptions CrowdHit CrowdLevel
      Aim AimOptions Constraint Pose LookAt LookAtOptions PlantFeet PlantFeetOptions Reach ReachOptions
      Interruption NamesOf SavedAnimator StateRef SubMachine Sync Transition BoneMap Humanoid HumanoidBone HumanoidOptions RetargetOptions`,
  },
  './load': { values: 'loadCharacter', types: 'Character CharacterSource LoadOptions ReportEntry' },
  './character': {
    values: 'Character characterChart  FollowCamera Input',
    types: `CharacterChart CharacterClips CharacterContext CharacterMachine CharacterMotor CharacterOptions CharacterStates
      RapierModule RapierWorld SavedCharacter
      ButtonBinding FollowCameraOptions InputOptions StandardButton`,
  },
  './webgpu': { values: 'AnimatorCrowd', types: '' },
  './react': {
    values: 'useAnimator useCharacter useRunner useSelector',
    types: 'ClockOptions Selectable UseAnimatorOptions UseCharacterOptions UseRunnerOptions',
  },
  './react-rapier': { values: 'useRapierCharacter', types: 'UseRapierCharacterOptions' },
  './inspect': {
    values: 'check connectStately connectXStateInspect mountPanel toMermaid toStatelyConfig toSvg',
    types: `ChartSource CheckOptions Connection Finding FindingCode Inspectable Panel PanelOptions StatelyInspector SvgOptions
      XStateInspectOptions`,
  },
  './unity': {
    values: 'importClip importController',
    types: 'Controller FileContents ImportedClip ImportOptions ImportResult',
  },
};
