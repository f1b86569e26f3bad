import type { ReactNode } from 'react';
import { useStudio } from '../context.js';
import { Button, Dialog } from '../fields.js';

/** A notice for each document on show whose file has changed under unsaved work. */
export function ChangedFiles(): ReactNode {
  const { bench } = useStudio();
  return bench.documents.behind.map((path) => (
    <div key={path} className="studio-alert">
      <p>
        {path} has changed on disk, and you have unsaved edits or steps to redo. Load it, or go on with yours? Saving
        will ask before it replaces the file.
      </p>
      <Button title="This can be undone" onClick={() => bench.reload(path)}>
        Load it from disk
      </Button>
    </div>
  ));
}

/** What must be answered before anything is replaced. */
export function QuestionDialog(): ReactNode {
  const { question } = useStudio().bench;
  if (!question) return null;
  return (
    <Dialog key={question.text} title="Before anything changes" onClose={() => question.answer(false)}>
      {question.text.split('\n').map((line) => (
        <p key={line}>{line}</p>
      ))}
      <div className="studio-row end">
        <Button onClick={() => question.answer(false)}>Cancel</Button>
        <Button className="primary" onClick={() => question.answer(true)}>
          {question.yes}
        </Button>
      </div>
    </Dialog>
  );
}
